//! Seeded random numbers and hashes. The same seed gives the same numbers on every platform.

pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// One of many independent streams of a seed.
pub fn rng(seed: u64, stream: u64) -> Rng {
    rand::SeedableRng::seed_from_u64(fingerprint(seed, stream) as u64)
}

/// A 128-bit hash that differs for every pair. The exclusive-or of many stands for a set (Zobrist hashing).
#[inline]
pub fn fingerprint(one: u64, other: u64) -> u128 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    // Three rounds of a Feistel network, which can be undone, so no two pairs collide.
    let middle = other ^ mix(one.wrapping_add(GOLDEN_RATIO));
    let low = one ^ mix(middle);
    let high = middle ^ mix(low);
    u128::from(high) << 64 | u128::from(low)
}

/// The finalizer of SplitMix64, with its published constants.
#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
