//! The two hashes of a container: the digest that Direct3D checks, and the shader hash that tools show.

use md5::{Digest, Md5, block_api::compress};

/// The hash that names a shader in the `HASH` part: the MD5 of its bitcode.
pub fn shader_hash(bitcode: &[u8]) -> [u8; 16] {
    Md5::digest(bitcode).into()
}

/// MD5's rounds under another padding: the last block opens with the length in bits and closes with twice the length
/// in bytes, plus one.
pub(super) fn retail_hash(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    let (blocks, tail) = data.as_chunks::<64>();
    compress(&mut state, blocks);
    let mut padding = [[0; 64]; 2];
    let (first_block, tail_at) = if tail.len() < 56 { (1, 4) } else { (0, 0) };
    padding[first_block][tail_at..][..tail.len()].copy_from_slice(tail);
    padding[first_block][tail_at + tail.len()] = 0x80;
    let length = data.len() as u32;
    padding[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    padding[1][60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &padding[first_block..]);
    let mut digest = [0; 16];
    digest.copy_from_slice(state.map(u32::to_le_bytes).as_flattened());
    digest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash_of_counting_bytes(length: u8) -> u128 {
        u128::from_be_bytes(retail_hash(&(0..length).collect::<Vec<_>>()))
    }

    #[test]
    fn a_tail_of_up_to_55_bytes_shares_the_last_block() {
        assert_eq!(hash_of_counting_bytes(119), 0xba3a67ecd4641ce4ed08f291896e1bc6);
    }

    #[test]
    fn a_longer_tail_takes_a_block_of_its_own() {
        assert_eq!(hash_of_counting_bytes(120), 0x882fce4f4c95194392e7adefd53fe343);
    }
}
