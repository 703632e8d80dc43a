//! Where the pods that have moved are, after some of the steps.

use std::collections::BTreeMap;

use podfit::internal::Move;

#[derive(Default)]
pub struct Scene<'a> {
    /// For each node, the latest step of each pod that came or went, the oldest first.
    pub moved: BTreeMap<&'a str, Vec<&'a Move>>,
    /// How many pods each node has more than at the start.
    pub gained: BTreeMap<&'a str, isize>,
    /// The pods that have no node.
    pub waiting: Vec<&'a Move>,
}

impl<'a> Scene<'a> {
    pub fn after(steps: &'a [Move]) -> Self {
        let mut scene = Self::default();
        for step in steps {
            scene.waiting.retain(|earlier| earlier.pod != step.pod);
            match (step.what.as_str(), &step.node) {
                ("pending" | "refused", _) => scene.waiting.push(step),
                (_, Some(node)) => scene.record(step, node),
                (_, None) => {}
            }
        }
        scene
    }

    fn record(&mut self, step: &'a Move, node: &'a str) {
        let moved = self.moved.entry(node).or_default();
        let earlier = moved.iter().position(|own| own.pod == step.pod).map(|position| moved.remove(position));
        // A pod that was lost is deleted later, and leaves only once.
        let was_there = earlier.map_or(!arrives(step), arrives);
        *self.gained.entry(node).or_default() += isize::from(arrives(step)) - isize::from(was_there);
        moved.push(step);
    }
}

pub fn arrives(step: &Move) -> bool {
    step.what == "placed"
}
