//! The definitions of intrinsics on packed bytes and pairs of words.

use hlslc_ir::{Value, Values};
use hlslc_lang::Operation::{self, *};
use hlslc_lang::{Scalar, Type};

use super::Expander;

/// A little over 255, so that truncation rounds as Direct3D 9 did.
const BYTE_SCALE: f64 = 255.001953;

impl Expander<'_, '_> {
    pub(super) fn packed(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        Some(match (operation, operands) {
            (ColorToBytes, &[color]) => {
                let swapped = self.b.map_lanes(self.b.ty(color), |b, lane| b.lane(color, [2, 1, 0, 3][lane as usize]));
                let scaled = self.with(Multiply, swapped, BYTE_SCALE);
                self.convert(scaled, ty.element())
            }
            (Dot2Add, &[x, y, sum]) => {
                let operands = [x, y].map(|halves| self.convert(halves, Scalar::F32));
                let product = self.apply(Dot, ty, &operands);
                self.add(product, sum)
            }
            (Dot4AddI8 | Dot4AddU8, &[x, y, sum]) => {
                let (x, y) = (self.bytes(x, ty.element().is_signed()), self.bytes(y, ty.element().is_signed()));
                let product = self.sum_of_products(&x, &y);
                self.add(product, sum)
            }
            (Unpack, &[word]) => {
                let lanes = self.bytes(word, ty.element().is_signed()).map(|byte| self.convert(byte, ty.element()));
                self.b.compose(ty, &lanes)
            }
            (Pack, &[lanes]) => self.pack(lanes),
            (PackClampSigned | PackClampUnsigned, &[lanes]) => {
                let least = if operation == PackClampSigned { -128 } else { 0 };
                let operands = [lanes, self.number_like(lanes, least), self.number_like(lanes, least + 255)];
                let clamped = self.apply(Clamp, self.b.ty(lanes), &operands);
                self.pack(clamped)
            }
            (Msad4, &[reference, source, sums]) => self.masked_differences(ty, reference, source, sums),
            (AddUint64, &[x, y]) => {
                let sum = self.add(x, y);
                let (mut lanes, x) = (self.b.lanes(sum), self.b.lanes(x));
                for low in (0..lanes.len() - 1).step_by(2) {
                    let has_wrapped = self.binary(Less, lanes[low], x[low]);
                    let carry = self.convert(has_wrapped, Scalar::U32);
                    lanes[low + 1] = self.add(lanes[low + 1], carry);
                }
                self.b.compose(ty, &lanes)
            }
            _ => return None,
        })
    }

    fn bytes(&mut self, word: Value, is_signed: bool) -> [Value; 4] {
        let word = self.convert(word, if is_signed { Scalar::I32 } else { Scalar::U32 });
        [24, 16, 8, 0].map(|above| {
            let high = self.with(ShiftLeft, word, above);
            self.with(ShiftRight, high, 24)
        })
    }

    fn pack(&mut self, lanes: Value) -> Value {
        let words = self.convert(lanes, Scalar::U32);
        let bytes = self.with(And, words, 0xff);
        let placed: Values = self
            .b
            .lanes(bytes)
            .into_iter()
            .zip([0, 8, 16, 24])
            .map(|(byte, shift)| self.with(ShiftLeft, byte, shift))
            .collect();
        self.reduce(Or, &placed)
    }

    /// `msad4`: slides the reference along the source a byte at a time. Zeros in the reference do not count.
    fn masked_differences(&mut self, ty: Type, reference: Value, source: Value, sums: Value) -> Value {
        let wanted = self.bytes(reference, false);
        let found: Values = self.b.lanes(source).into_iter().flat_map(|word| self.bytes(word, false)).collect();
        let mut lanes = self.b.lanes(sums);
        for (sum, window) in lanes.iter_mut().zip(found.windows(4)) {
            for (&wanted, &found) in wanted.iter().zip(window) {
                let (greater, lesser) = (self.binary(Max, wanted, found), self.binary(Min, wanted, found));
                let (difference, is_masked) = (self.subtract(greater, lesser), self.with(Equal, wanted, 0));
                let counted = self.select(is_masked, wanted, difference);
                *sum = self.add(*sum, counted);
            }
        }
        self.b.compose(ty, &lanes)
    }
}
