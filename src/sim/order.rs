//! How ties fall and races end.

use fastrand::Rng;

pub enum Order {
    /// The first of equals wins, and each workload finishes before the next begins. It is the order that is explained.
    First,
    Random(Rng),
}

impl Order {
    pub fn seeded(seed: u64) -> Self {
        Self::Random(Rng::with_seed(seed))
    }

    /// One of `count` equals.
    pub fn pick(&mut self, count: usize) -> usize {
        match self {
            Self::Random(rng) if count > 1 => rng.usize(..count),
            _ => 0,
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        if let Self::Random(rng) = self {
            rng.shuffle(items);
        }
    }

    /// Takes out those of some slow steps that end together, at least one.
    pub fn take_some<T>(&mut self, steps: &mut Vec<T>) -> Vec<T> {
        self.shuffle(steps);
        let left = if self.pick(2) == 1 { self.pick(steps.len()) } else { 0 };
        steps.split_off(left)
    }
}
