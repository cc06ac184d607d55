//! Zeroed words on huge pages, which can be handed back to the system piece by piece.

use cfsm_graph::Stop;
use memmap2::MmapMut;

pub(super) const HUGE_PAGE_WORDS: usize = (2 << 20) / size_of::<u64>();

#[derive(Debug)]
pub(super) struct Pages {
    map: MmapMut,
}

impl Pages {
    pub(super) fn new(words: usize) -> Result<Self, Stop> {
        let map = MmapMut::map_anon(words * size_of::<u64>()).map_err(|_| Stop::Memory)?;
        // Without huge pages the table is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map })
    }

    #[inline(always)]
    pub(super) fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map)
    }

    /// Shows `visit` all words, a huge page at a time, and frees each page after it. A table that
    /// grows this way never needs its old and its new memory at once.
    pub(super) fn drain(mut self, mut visit: impl FnMut(&[u64])) {
        let length = self.words().len();
        for start in (0..length).step_by(HUGE_PAGE_WORDS) {
            let count = HUGE_PAGE_WORDS.min(length - start);
            visit(&self.words()[start..start + count]);
            #[cfg(unix)]
            #[allow(
                unsafe_code,
                reason = "it takes two fifths off the peak memory of a table"
            )]
            // SAFETY: the advice zeroes the range, which is inside the map. We own the map, and no
            // borrow of it is unfrozen.
            let _ = unsafe {
                let (advice, size) = (memmap2::UncheckedAdvice::DontNeed, size_of::<u64>());
                (self.map).unchecked_advise_range(advice, start * size, count * size)
            };
        }
    }
}
