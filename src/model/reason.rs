/// Why a node was turned down: the vocabulary shared by the simulation and by pasted events.
/// In the order of the filters, so a later reason means that the node got further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reason {
    Cordoned,
    /// Before conditions became taints.
    NotReady,
    NodeName,
    Taint,
    EnforcedAffinity,
    NodeAffinity,
    HostPort,
    TooManyPods,
    Insufficient,
    DiskInUse,
    ExclusiveClaim,
    DriverMissing,
    VolumeCount,
    ClaimMissing,
    ClaimUnusable,
    ClaimUnbound,
    VolumeAffinity,
    NoVolumeToBind,
    NoStorageCapacity,
    VolumeMissing,
    VolumeZone,
    SpreadLabel,
    Spread,
    /// Older schedulers did not say which of the next three it was.
    AnyPodAffinity,
    PodAffinity,
    PodAntiAffinity,
    ExistingAntiAffinity,
    DeviceClaim,
    DevicesElsewhere,
    NoDevices,
    Features,
    UnparsablePreference,
}
