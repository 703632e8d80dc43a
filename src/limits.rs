//! The bounds on input size and search effort. `docs/limits.md` lists them for users.

/// A file above this stays out of the editor, and its text is not kept.
pub const EDITOR_BYTES: usize = 2 << 20;
/// All files together, after decompression.
pub const INPUT_BYTES: u64 = 8 << 30;
/// The text that is kept of all files together, to show fixes in their own lines.
pub const KEPT_BYTES: usize = 32 << 20;
pub const FILES: usize = u16::MAX as usize;
/// The earlier items of a YAML list whose anchors one item may use.
pub const ANCHOR_BYTES: usize = 1 << 20;
/// One object, or one line. The API server stores nothing above 1.5 MiB.
pub const OBJECT_BYTES: usize = 16 << 20;
/// How much of a pasted line, or of a wrapped message, is searched. YAML and JSON are parsed whole.
pub const LINE_BYTES: usize = 20_000;
/// Lines of strings and bracketed lists that are indented less than strict YAML allows.
pub const REINDENTED_LINES: usize = 200;
pub const NESTING: usize = 100;
/// Values that aliases may add to one document.
pub const ALIAS_VALUES: usize = 200_000;
/// Entries in one list or map of a pod or node, such as its containers or labels.
pub const ENTRIES: usize = 1_000;

/// Nodes that one what-if change may add.
pub const ADDED_NODES: usize = 5_000;
/// An answer to a lesson's challenge, and the orders in which each of its trials is run.
pub const LESSON_BYTES: usize = 64 << 10;
pub const LESSON_OBJECTS: usize = 40;
pub const LESSON_REPLICAS: u32 = 50;
pub const LESSON_STRANGERS: usize = 256;
pub const LESSON_LABEL_SETS: usize = 20_000;
pub const LESSON_ORDERS: u64 = 16;
/// The API server's own bound on a device selector.
pub const CEL_BYTES: usize = 10 << 10;
/// Loops (`all`, `exists`, `map`, `filter`) in one device selector.
pub const CEL_LOOPS: usize = 2;
/// Assignments tried while allocating devices on one node.
pub const DEVICE_STEPS: usize = 20_000;
/// Candidate fixes that are simulated for one pod.
pub const FIX_TRIALS: usize = 24;
/// A trial counts once more for every so many replicas that it has to place.
pub const REPLICAS_A_TRIAL: usize = 200;
/// How often a pod is tried on a node while placing replicas.
pub const PLACEMENT_EFFORT: usize = 20_000_000;
/// The same, while counting spare room, which every answer about a pod that fits does.
pub const SPARE_ROOM_EFFORT: usize = 200_000;
/// The same, while counting new nodes.
pub const SIZING_EFFORT: usize = 2_000_000;
/// The same, in one run of a release, a drain or an outage.
pub const SIMULATION_EFFORT: usize = 400_000_000;
/// In such a run on more than 100 nodes, a pod goes to the best of the next so many that fit.
pub const SCORED_NODES: usize = 12;
/// The orders in which an operation is tried, and the steps that all of them may take together.
pub const ORDERS: usize = 500;
/// Fewer than this say too little about who gets scarce room, so the ranges then cover all that could happen.
pub const ENOUGH_ORDERS: usize = 20;
pub const STEPS_OF_ALL_ORDERS: usize = 60_000;
/// Going through a provider's instance types takes as long as this many steps.
pub const STEPS_OF_A_SCALE_UP: usize = 600;
/// The shortfalls that get a cause are this many divided by the nodes, and at least `DETAILED_SUBJECTS`.
pub const NODES_OF_ALL_CAUSES: usize = 20_000;
/// The page answers a keystroke, so it tries a release in fewer orders than the command: this many times fewer.
pub const PAGE_SHARE_OF_ORDERS: usize = 10;
/// Each search for fixes copies the cluster many times, so a large one gets fewer: this many divided by its pods.
pub const PODS_OF_ALL_FIXES: usize = 20_000;
/// A pod counts as tried on at least this many nodes, for the work that does not depend on them.
pub const EFFORT_A_POD: usize = 200;
/// Waiting pods and workloads that are examined. The replicas of one template count once.
pub const SUBJECTS: usize = 3_000;
/// Causes that get fixes and a node list when many pods are pending.
pub const DETAILED_SUBJECTS: usize = 20;
/// What a share link or saved file may inflate to.
pub const LINK_BYTES: usize = 32 << 20;
/// Trackers and chat tools start to cut links at about this length.
pub const LONG_LINK: usize = 4_000;
pub const NOTES: usize = 200;
/// Kinds of node without a pool's label, the nearest first, for which new nodes are counted. Each may be one of its own.
pub const UNNAMED_POOLS: usize = 5;
/// Combinations of affinity terms, and of zones and labels, that are tried for one pod in one NodePool.
pub const POOL_ALTERNATIVES: usize = 64;
/// Replicas of one workload that an autoscaler packs onto new nodes in one round.
pub const WAITING_FOR_NEW_NODES: usize = 2_000;

/// A plan tries this many types for a group, on at most so many nodes and zones.
pub const PLANNED_TYPES: usize = 4;
pub const PLANNED_NODES: usize = 1_000;
pub const PLANNED_ZONES: usize = 6;
/// A count of nodes must do in so many orders. Large groups get fewer: `PODS_OF_ALL_TRIALS` divided by their pods.
pub const PLAN_TRIALS: usize = 12;
pub const PODS_OF_ALL_TRIALS: usize = 600;
/// Pods that are placed for one plan, each counted up to five times where there are many nodes.
pub const PLANNING_EFFORT: usize = 4_000_000;
