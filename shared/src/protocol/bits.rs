//! Fields narrower than a byte boundary, for what is sent thirty times a second.

/// Writes or reads fields in order, lowest bit first.
pub struct Bits<const BYTES: usize> {
    bytes: [u8; BYTES],
    at: usize,
}

impl<const BYTES: usize> Bits<BYTES> {
    pub fn new(bytes: [u8; BYTES]) -> Self {
        Bits { bytes, at: 0 }
    }

    pub fn empty() -> Self {
        Bits::new([0; BYTES])
    }

    pub fn finish(self) -> [u8; BYTES] {
        self.bytes
    }

    /// Keeps the lowest `width` bits of `value`, 32 at most.
    #[inline]
    pub fn put(mut self, width: usize, value: impl Into<i64>) -> Self {
        let field = (value.into().cast_unsigned() & ((1 << width) - 1)) << (self.at % 8);
        for (byte, part) in self.bytes[self.at / 8..].iter_mut().zip(field.to_le_bytes()) {
            *byte |= part;
        }
        self.at += width;
        self
    }

    /// The nearest whole number to `value` that fits `width` bits with a sign.
    #[inline]
    pub fn put_rounded(self, width: usize, value: f64) -> Self {
        let most = ((1_i64 << (width - 1)) - 1) as f64;
        self.put(width, crate::geometry::nearest_whole(value.clamp(-most, most)) as i64)
    }

    #[inline]
    pub fn take(&mut self, width: usize) -> u32 {
        let mut window = [0; 8];
        for (part, byte) in window.iter_mut().zip(&self.bytes[self.at / 8..]) {
            *part = *byte;
        }
        let field = (u64::from_le_bytes(window) >> (self.at % 8)) & ((1 << width) - 1);
        self.at += width;
        field as u32
    }

    #[inline]
    pub fn take_signed(&mut self, width: usize) -> f64 {
        let unused = 32 - width;
        f64::from((self.take(width) << unused).cast_signed() >> unused)
    }

    pub fn take_flag(&mut self) -> bool {
        self.take(1) == 1
    }
}
