//! The variants of an enum as an array, so that a value for each of them needs no allocation.

use strum::VariantArray;

/// For `const ALL: [Self; Self::COUNT]`.
pub const fn all_variants<T: VariantArray + Copy, const N: usize>() -> [T; N] {
    const { assert!(T::VARIANTS.len() == N) };
    let mut all = [T::VARIANTS[0]; N];
    all.copy_from_slice(T::VARIANTS);
    all
}
