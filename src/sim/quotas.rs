//! Keeps the use of each quota in step with the pods and claims.

use super::State;
use crate::model::*;
use crate::scheduler::admission::{claim_usage, counted_afresh, new_claims, recounted};

impl State {
    /// Gives a status to the quotas that are about to be applied. That takes all the pods of their namespace.
    pub(super) fn count_new_quotas(&mut self) {
        let cluster = &self.world.cluster;
        let new = cluster
            .policies
            .quotas
            .iter()
            .filter(|quota| quota.used.is_none() && (cluster.complete || cluster.is_dump()));
        self.put_quotas(new.map(|quota| counted_afresh(cluster, quota)).collect());
    }

    pub(super) fn charge(&mut self, pod: &Pod) {
        let cluster = &self.world.cluster;
        let mut quotas = recounted(&cluster.policies, pod, true);
        let claims: Vec<_> = new_claims(cluster, pod).filter(|_| !quotas.is_empty()).cloned().collect();
        for entry in quotas.iter_mut().flat_map(|quota| &mut quota.used).flat_map(|used| &mut used.0) {
            let key = entry.resource;
            entry.quantity = claims
                .iter()
                .filter_map(|claim| claim_usage(&cluster.storage, claim, key))
                .fold(entry.quantity, |sum, own| sum + own);
        }
        self.put_quotas(quotas);
        for claim in claims {
            self.put(Target::Claim(claim.meta.id), Object::Claim(Claim { is_counted: true, ..claim }.into()));
        }
    }

    /// Deletes a pod, and gives back the quota that it used. Its claims stay.
    pub fn withdraw(&mut self, position: usize) {
        self.put_quotas(recounted(&self.world.cluster.policies, self.world.pod(position), false));
        self.delete_pod(position);
    }

    fn put_quotas(&mut self, quotas: Vec<Quota>) {
        quotas.into_iter().for_each(|quota| self.put(Target::Quota(quota.meta.id), Object::Quota(quota.into())));
    }
}
