//! A shader's PDB: a multi-stream file whose sixth stream is a container.

use crate::container::{PutWords, word};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_SIZE: usize = 512;
/// The super block and two free-block maps come first.
const BLOCK_MAP: usize = 3;
const CONTAINER_STREAM: usize = 5;
const VERSION_7: u32 = 20_000_404;

fn block_count(bytes: usize) -> usize {
    bytes.div_ceil(BLOCK_SIZE)
}

pub fn write_pdb(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    // The version, a time stamp and an age; the hash as the file's id; and an empty table of named streams.
    let mut information = Vec::new();
    information.put(&[VERSION_7, 0, 1]);
    information.extend(hash);
    information.put(&[0, 0, 1, 0, 0, 0, 0]);
    let streams: [&[u8]; CONTAINER_STREAM + 1] = [&[], &information, &[], &[], &[], container];
    let stream_blocks: usize = streams.iter().map(|stream| block_count(stream.len())).sum();
    let directory_size = 4 * (1 + streams.len() + stream_blocks);
    let first_directory_block = BLOCK_MAP + block_count(4 * block_count(directory_size));
    let first_stream_block = first_directory_block + block_count(directory_size);
    let numbers = |from: usize, to: usize| (from as u32..to as u32).collect::<Vec<_>>();
    let end_block = |file: &mut Vec<u8>| file.resize(file.len().next_multiple_of(BLOCK_SIZE), 0);

    let mut file = MAGIC.to_vec();
    file.put(
        &[BLOCK_SIZE, 1, first_stream_block + stream_blocks, directory_size, 0, BLOCK_MAP].map(|number| number as u32),
    );
    file.resize(BLOCK_MAP * BLOCK_SIZE, 0);
    file.put(&numbers(first_directory_block, first_stream_block));
    end_block(&mut file);
    file.put(&[streams.len() as u32]);
    file.put(&streams.map(|stream| stream.len() as u32));
    file.put(&numbers(first_stream_block, first_stream_block + stream_blocks));
    for stream in streams.into_iter().chain([&[][..]]) {
        end_block(&mut file);
        file.extend_from_slice(stream);
    }
    file
}

/// The container in a shader's PDB, ours or DXC's. Gives nothing for any other file.
pub fn container_in_pdb(file: &[u8]) -> Option<Vec<u8>> {
    let header = |index| word(file.strip_prefix(MAGIC)?, index).map(|number| number as usize);
    let (block_size, directory_size, block_map) = (header(0).filter(|size| *size > 0)?, header(3)?, header(5)?);
    // The bytes of a stream whose blocks are listed in `numbers`.
    let gather = |numbers: &[u8], size: usize| {
        let block = |index| file.chunks(block_size).nth(word(numbers, index)? as usize);
        let blocks: Vec<_> =
            (0..size.div_ceil(block_size)).map(block).collect::<Option<_>>().filter(|_| size <= file.len())?;
        blocks.concat().get(..size).map(<[u8]>::to_vec)
    };
    let directory = gather(file.get(block_map.checked_mul(block_size)?..)?, directory_size)?;
    let size = |stream: usize| word(&directory, 1 + stream).map(|size| size as usize);
    let earlier_blocks =
        (0..CONTAINER_STREAM).map(|stream| Some(size(stream)?.div_ceil(block_size))).sum::<Option<usize>>()?;
    gather(directory.get(4 * (1 + word(&directory, 0)? as usize + earlier_blocks)..)?, size(CONTAINER_STREAM)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_comes_back_whatever_the_size_of_the_directory() {
        for size in [1, 512, 70_000, 9_000_000] {
            let container: Vec<u8> = (0..size).map(|index: u32| (index % 251) as u8).collect();
            assert!(container_in_pdb(&write_pdb(&container, [7; 16])) == Some(container));
        }
    }
}
