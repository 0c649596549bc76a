//! From a file to its tables.

use super::gather::gather;
use super::mapping::Mapping;
use super::table::Table;
use super::unpack::each_table;

/// Reads a file of any supported kind. A zip gives a table for each file in it, and a workbook one
/// for each sheet. Each is read through the mapping that fits it, or else as one of our own.
pub fn read<'m>(
    name: &str,
    bytes: &[u8],
    mappings: impl IntoIterator<Item = &'m Mapping>,
) -> Vec<Table> {
    let mappings: Vec<&Mapping> = mappings.into_iter().collect();
    let mut tables = Vec::new();
    each_table(name, bytes, &mut |name, rows| {
        tables.push(match rows {
            Ok(rows) => gather(name, rows, &mappings),
            Err(error) => Table::failed(name, error),
        });
    });
    tables
}
