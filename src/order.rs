//! Sorting by a key. The standard sort is compiled anew for each closure, which would be a tenth of the page's engine.

use std::cmp::Ordering;

pub trait Order<T> {
    /// Stable, and computes each key once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        rearrange(self, swaps(keys.len(), &|one, other| keys[one].cmp(&keys[other])));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        let swaps = swaps(self.len(), &|one, other| self[one].cmp(&self[other]));
        rearrange(self, swaps);
    }
}

fn rearrange<T>(items: &mut [T], swaps: Vec<usize>) {
    swaps.into_iter().enumerate().for_each(|(position, other)| items.swap(position, other));
}

/// For each position in turn, the one to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for position in 0..length {
        // An item that stood before this position has been swapped away.
        while sources[position] < position {
            sources[position] = sources[sources[position]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let mut items: Vec<_> = (0..length).map(|nth| (rng.u8(..8), nth)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by(|item| item.0);
            assert_eq!(items, expected);
            rng.shuffle(&mut items);
            items.order();
            assert_eq!(items, expected);
        }
    }
}
