//! A .npz whose arrays all grow at once.
//!
//! A zip library writes one member after another, which would send all but the first through a
//! second file. Stored members have known sizes, so here each batch goes straight to its place.
//! Every record is in its ZIP64 form, so that small files take the same path as those past 4 GB.

use std::io::{self, Seek, SeekFrom, Write};

use super::npy::Layout;

const ZIP64_VERSION: u64 = 45;
/// 1 January 1980, so that the same input gives the same file.
const DATE: u64 = 0x21;
/// Stands for a value that is in a ZIP64 record.
const ELSEWHERE: u64 = u64::MAX;

pub struct Archive {
    members: Vec<Member>,
    /// Where the members end and the directory begins.
    end: u64,
}

struct Member {
    name: String,
    start: u64,
    bytes: u64,
    next: u64,
    checksum: crc32fast::Hasher,
}

impl Archive {
    pub fn new(names: &[String], layouts: &[Layout]) -> Self {
        let mut archive = Self { members: Vec::new(), end: 0 };
        for (name, &Layout { bytes, .. }) in names.iter().zip(layouts) {
            let (name, start) = (name.clone(), archive.end);
            let mut member = Member { name, start, bytes, next: 0, checksum: Default::default() };
            member.next = start + member.local_header().len() as u64;
            archive.end = member.next + bytes;
            archive.members.push(member);
        }
        archive
    }

    pub fn append(&mut self, file: &mut (impl Write + Seek), arrays: &[&[u8]]) -> io::Result<()> {
        for (member, bytes) in self.members.iter_mut().zip(arrays) {
            file.seek(SeekFrom::Start(member.next))?;
            file.write_all(bytes)?;
            member.checksum.update(bytes);
            member.next += bytes.len() as u64;
        }
        Ok(())
    }

    pub fn finish(self, file: &mut (impl Write + Seek)) -> io::Result<()> {
        for member in &self.members {
            file.seek(SeekFrom::Start(member.start))?;
            file.write_all(&member.local_header())?;
        }
        let directory: Vec<_> = self.members.iter().flat_map(Member::directory_entry).collect();
        let (count, size) = (self.members.len() as u64, directory.len() as u64);
        let end64 =
            record(&[(4, 0x0606_4b50), (8, 44), (2, ZIP64_VERSION), (2, ZIP64_VERSION), (8, 0)]);
        let totals = record(&[(8, count), (8, count), (8, size), (8, self.end)]);
        let locator = record(&[(4, 0x0706_4b50), (4, 0), (8, self.end + size), (4, 1)]);
        let end =
            record(&[(4, 0x0605_4b50), (4, 0), (2, count), (2, count), (8, ELSEWHERE), (2, 0)]);
        file.seek(SeekFrom::Start(self.end))?;
        file.write_all(&[directory, end64, totals, locator, end].concat())
    }
}

impl Member {
    fn local_header(&self) -> Vec<u8> {
        let extra = zip64_field(&[self.bytes, self.bytes]);
        [record(&[(4, 0x0403_4b50)]), self.description(&extra), self.name.clone().into(), extra]
            .concat()
    }

    fn directory_entry(&self) -> Vec<u8> {
        let extra = zip64_field(&[self.bytes, self.bytes, self.start]);
        let signature = record(&[(4, 0x0201_4b50), (2, ZIP64_VERSION)]);
        // No comment, the first disk, no attributes, and the local header's offset.
        let place = record(&[(2, 0), (2, 0), (6, 0), (4, ELSEWHERE)]);
        [signature, self.description(&extra), place, self.name.clone().into(), extra].concat()
    }

    /// The fields that both headers have: no flags, no compression, midnight, and the sizes.
    fn description(&self, extra: &[u8]) -> Vec<u8> {
        let checksum = self.checksum.clone().finalize().into();
        let lengths = record(&[(2, self.name.len() as u64), (2, extra.len() as u64)]);
        [record(&[(2, ZIP64_VERSION), (6, 0), (2, DATE), (4, checksum), (8, ELSEWHERE)]), lengths]
            .concat()
    }
}

fn zip64_field(values: &[u64]) -> Vec<u8> {
    let tag = record(&[(2, 1), (2, size_of_val(values) as u64)]);
    tag.into_iter().chain(values.iter().flat_map(|value| value.to_le_bytes())).collect()
}

/// Little-endian fields, each a width in bytes and a value.
fn record(fields: &[(usize, u64)]) -> Vec<u8> {
    fields.iter().flat_map(|&(width, value)| value.to_le_bytes().into_iter().take(width)).collect()
}
