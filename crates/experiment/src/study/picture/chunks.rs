//! A PNG's chunks, and those among them that change how a browser shows it.

pub const SIGNATURE_BYTES: usize = 8;
/// The chunks that hold the pixels themselves.
const OF_PIXELS: [&[u8]; 5] = [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];
/// `gAMA` and `cHRM` as sRGB has them, in hundred-thousandths.
const SRGB_GAMMA: [u32; 1] = [45_455];
const SRGB_PRIMARIES: [u32; 8] = [31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6_000];
/// Programs round those numbers in their own ways.
const ROUNDING: u32 = 500;
/// `cICP` as sRGB has it.
const SRGB_CODE_POINTS: [u8; 4] = [1, 13, 0, 1];
const EXIF_ORIENTATION: u32 = 0x0112;

pub struct Chunk<'a> {
    pub name: &'a [u8],
    data: &'a [u8],
    /// All of it, with its length and its sum.
    pub whole: &'a [u8],
}

/// The chunks of `file`, if all are whole. The decoder checks no sums.
pub fn chunks(file: &[u8]) -> Option<Vec<Chunk<'_>>> {
    let (mut chunks, mut rest) = (Vec::<Chunk>::new(), file.get(SIGNATURE_BYTES..)?);
    while chunks.last().is_none_or(|last| last.name != b"IEND") {
        let (length, after) = rest.split_first_chunk()?;
        let length = (u32::from_be_bytes(*length) as usize).checked_add(4)?;
        let (summed, after) = after.split_at_checked(length)?;
        let (sum, after) = after.split_first_chunk()?;
        if crc32(summed) != u32::from_be_bytes(*sum) {
            return None;
        }
        let (name, data) = summed.split_at(4);
        chunks.push(Chunk { name, data, whole: &rest[..rest.len() - after.len()] });
        rest = after;
    }
    Some(chunks)
}

impl Chunk<'_> {
    pub fn holds_pixels(&self) -> bool {
        OF_PIXELS.contains(&self.name)
    }

    /// Whether it has a browser turn or mirror the picture.
    pub fn turns(&self) -> bool {
        self.name == b"eXIf" && matches!(orientation(self.data), Some(2..=8))
    }

    /// Whether it has a browser read the pixels as other than sRGB. An `sRGB` chunk overrides
    /// `gAMA` and `cHRM`.
    pub fn recolours(&self, is_marked_srgb: bool) -> bool {
        match self.name {
            b"cICP" => self.data != SRGB_CODE_POINTS,
            // A profile starts with its name, and reading the rest would take a library.
            b"iCCP" => !self.data.starts_with(b"sRGB"),
            b"gAMA" => !is_marked_srgb && !self.is_near(&SRGB_GAMMA),
            b"cHRM" => !is_marked_srgb && !self.is_near(&SRGB_PRIMARIES),
            _ => false,
        }
    }

    fn is_near(&self, numbers: &[u32]) -> bool {
        let own = self.data.as_chunks().0.iter().map(|&bytes| u32::from_be_bytes(bytes));
        own.zip(numbers).all(|(own, &other)| own.abs_diff(other) <= ROUNDING)
    }
}

/// The orientation in Exif data, where 1 is upright. They are a TIFF header and a list of entries.
fn orientation(exif: &[u8]) -> Option<u32> {
    let number = |at: usize, size: usize| {
        let bytes = exif.get(at..at.checked_add(size)?)?.iter();
        let append = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
        let is_little_endian = exif.starts_with(b"II");
        Some(if is_little_endian { bytes.rev().fold(0, append) } else { bytes.fold(0, append) })
    };
    let list = number(4, 4)? as usize;
    let mut entries = (0..number(list, 2)? as usize).map(|index| list + 2 + 12 * index);
    number(entries.find(|&entry| number(entry, 2) == Some(EXIF_ORIENTATION))? + 8, 2)
}

/// Bit by bit, since a crate's tables would add a tenth to the participant's download.
pub fn crc32(bytes: &[u8]) -> u32 {
    let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xedb8_8320);
    !bytes.iter().fold(u32::MAX, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), shift))
}
