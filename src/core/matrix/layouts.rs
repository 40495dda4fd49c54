//! A line a test: the ids of its items, or a 0 or a 1 for every item; either perhaps after a name.

use super::{Growing, Matrix};
use crate::core::model::cell::unquote;
use crate::error::{At, Result, refuse};

const COLUMN_MARKS: [char; 3] = [',', ';', '\t'];

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b',' | b';' | b'\t' | b'"' | b'\r')
}

fn cells(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|&byte| is_gap(byte)).filter(|cell| !cell.is_empty())
}

fn is_bits(cell: &[u8]) -> bool {
    cell.iter().all(|byte| matches!(byte, b'0' | b'1'))
}

fn is_number(cell: &[u8]) -> bool {
    cell.iter().all(u8::is_ascii_digit)
}

/// A 0 or a 1 a cell, or all of them in one cell.
fn is_row_of_bits(text: &str) -> bool {
    cells(text).all(is_bits) && (cells(text).count() == 1 || cells(text).map(<[u8]>::len).max() == Some(1))
}

/// A header that numbers its columns is not.
fn is_mostly_bits(line: &str) -> bool {
    let cells: Vec<_> = cells(line).skip(1).collect();
    let counts_up = cells.iter().all(|cell| is_number(cell)) && cells.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b));
    !counts_up && 2 * cells.iter().filter(|cell| matches!(cell, [b'0' | b'1'])).count() >= cells.len()
}

/// The first cell, and the rest.
pub fn split_name(line: &str) -> (&str, &str) {
    let line = line.trim_matches(' ');
    let quoted = || {
        line.strip_prefix('"')?
            .split_once("\",")
            .or(line.split_once("\";"))
            .map(|(_, rest)| (&line[..line.len() - rest.len() - 1], rest))
    };
    quoted().or_else(|| line.split_once(COLUMN_MARKS)).or_else(|| line.split_once(' ')).unwrap_or((line, ""))
}

/// The name and the rest of `t17:4 9 12`. In `suite::test,0,1` the colons are part of a name.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(':').filter(|(name, _)| !name.ends_with(':'))
}

/// Where a table of 0 and 1 begins, and whether its first column holds names.
struct Table {
    first_line: usize,
    has_names: bool,
}

fn find_table(text: &str) -> Result<Option<Table>> {
    const SAMPLE: usize = 40;
    const MOST_ABOVE: usize = 3;
    let filled: Vec<(usize, &str)> =
        text.lines().enumerate().filter(|(_, line)| cells(line).next().is_some()).take(SAMPLE).collect();
    let after_colon = |line| split_at_colon(line).map(|(_, rest)| rest).filter(|rest| is_row_of_bits(rest));
    let bits_of = |line| after_colon(line).or([line, split_name(line).1].into_iter().find(|bits| is_row_of_bits(bits)));
    let Some(first) = filled.iter().take(MOST_ABOVE + 1).position(|(_, line)| bits_of(line).is_some()) else {
        return Ok(None);
    };
    let rows: Vec<(&str, &str)> =
        filled[first..].iter().filter_map(|&(_, line)| Some((line, bits_of(line)?))).collect();
    let has_names = rows.iter().any(|(line, bits)| line.len() != bits.len());
    let is_lettered = |line: &str| split_at_colon(line).is_none() && !cells(line).all(is_number);
    // A list of ids has no letters, no id twice, and no id that opens with a 0.
    let cannot_be_ids = |&(line, bits): &(&str, &str)| {
        let cells: Vec<_> = cells(bits).take(3).collect();
        is_lettered(line)
            || cells.len() == 3
            || cells.get(1) == cells.first()
            || (cells[0].len() > 1 && cells[0][0] == b'0')
            || cells[0].len() > 20
    };
    let is_sure = rows.iter().any(cannot_be_ids) || filled[..first].iter().any(|(_, line)| is_lettered(line));
    let width = |bits: &str| cells(bits).map(<[u8]>::len).sum::<usize>();
    let is_even = rows.len() == filled.len()
        && rows.iter().all(|(line, bits)| width(bits) == width(rows[0].1) && (!has_names || line.contains(':')));
    let is_packed = cells(rows[0].1).next().is_some_and(|cell| cell.len() > 1);
    if !is_sure && is_even && is_packed {
        refuse!(
            "line {} may be one id or a row of 0 and 1: put commas between 0 and 1, if that is what it is",
            filled[0].0 + 1
        );
    }
    let has_zero = rows.iter().any(|(_, bits)| bits.contains('0'));
    let is_table = (is_sure && 2 * rows.len() > filled.len() - first) || (is_even && has_zero);
    // A row with one bad cell must be refused, and not passed over as a header.
    let first = filled[..first].iter().position(|(_, line)| is_mostly_bits(line)).unwrap_or(first);
    Ok(if is_table { Some(Table { first_line: filled[first].0, has_names }) } else { None })
}

/// Programs that keep a table as fractions write 1 as `1.0` or `1.000e+00`.
fn with_whole_bits(text: &str) -> String {
    let is_end = |c: char| c == '\n' || u8::try_from(c).is_ok_and(is_gap);
    let whole = |piece| {
        let (cell, end) = str::split_at(piece, str::trim_end_matches(piece, is_end).len());
        match cell.parse().ok().filter(|_| cell.contains(['.', '+'])) {
            Some(0.0) => ["0", end],
            Some(1.0_f64) => ["1", end],
            _ => [cell, end],
        }
    };
    text.split_inclusive(is_end).flat_map(whole).collect()
}

pub fn read(text: &str) -> Result<Matrix> {
    let has_fractions =
        text.lines().take(5).any(|line| cells(line).skip(1).any(|cell| matches!(cell, [b'0' | b'1', b'.' | b'E', ..])));
    let text = if has_fractions { &with_whole_bits(text) } else { text };
    match find_table(text)? {
        Some(table) => read_table(text, &table),
        None => read_ids(text),
    }
}

fn read_table(text: &str, table: &Table) -> Result<Matrix> {
    let mut growing = Growing::<usize>::default();
    let mut read_row = |line: &str| {
        let by_colon = || split_at_colon(line).filter(|(_, rest)| cells(rest).next().is_some_and(is_bits));
        let named = if table.has_names { Some(by_colon().unwrap_or_else(|| split_name(line))) } else { None };
        let bits = named.map_or(line, |(_, bits)| bits).as_bytes();
        let row = growing.add_test(named.map(|(name, _)| unquote(name)))?;
        let width = bits.iter().filter(|&&byte| !is_gap(byte)).count();
        if let Some(cell) = bits.split(|&byte| is_gap(byte)).find(|cell| !is_bits(cell)) {
            refuse!("\"{}\" is neither 0 nor 1", String::from_utf8_lossy(cell));
        } else if row == 0 {
            growing.widen(width)?;
        } else if width != growing.width {
            refuse!("it has {width} cells of 0 or 1, and the first row has {}", growing.width);
        }
        let row = &mut growing.matrix.rows[row];
        row.grow(width);
        for (column, &bit) in bits.iter().filter(|&&byte| !is_gap(byte)).enumerate() {
            row.set(column, bit == b'1');
        }
        Ok(())
    };
    for (index, line) in
        text.lines().enumerate().skip(table.first_line).filter(|(_, line)| cells(line).next().is_some())
    {
        read_row(line).at(format_args!("line {}", index + 1))?;
    }
    Ok(growing.finish())
}

#[derive(PartialEq, Eq, Hash)]
enum Item<'a> {
    Number(usize),
    /// Or a number too long to be read as one.
    Name(&'a [u8]),
}

/// The cell that `text` begins with, and its length. One pass reads it, since matrices are large.
fn first_item(text: &[u8]) -> (Item<'_>, usize) {
    const MOST_DIGITS: usize = 9;
    let (mut number, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(length).filter(|_| length < MOST_DIGITS) {
        (number, length) = (10 * number + usize::from(digit - b'0'), length + 1);
    }
    match text[length..].iter().take_while(|&&byte| !is_gap(byte)).count() {
        0 => (Item::Number(number), length),
        more => (Item::Name(&text[..length + more]), length + more),
    }
}

fn read_ids(text: &str) -> Result<Matrix> {
    const MOST_LOOKED_UP: usize = 1 << 20;
    let has_names =
        text.lines().filter(|line| line.contains(':')).take(2).count() > usize::from(text.trim().contains('\n'));
    // The columns of small numbers are looked up with no hashing.
    let mut columns = vec![u32::MAX; MOST_LOOKED_UP.min(text.len())];
    let mut growing = Growing::default();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !has_names || cells(line).next().is_some()) {
        let mut read_row = || {
            let (name, items) = match line.rsplit_once(':') {
                _ if !has_names => (None, line),
                Some((name, items)) => (Some(unquote(name)), items),
                None => refuse!("it has no name and colon, as the other lines do"),
            };
            let row = growing.add_test(name)?;
            let mut rest = items.as_bytes();
            while !rest.is_empty() {
                let (item, length) = first_item(rest);
                rest = rest.get(length + 1..).unwrap_or_default();
                match item {
                    _ if length == 0 => {}
                    Item::Number(number) if number < columns.len() => match columns[number] {
                        u32::MAX => columns[number] = growing.cover(row, item)? as u32,
                        column => growing.matrix.rows[row].insert(column as usize),
                    },
                    Item::Name(name) if !has_names && !is_number(name) => refuse!(
                        "\"{}\" is not an item's number. Named items need a test's name before them, as in \
                         t17:login cart; and past its first column of names, a table holds only 0 and 1",
                        String::from_utf8_lossy(name)
                    ),
                    item => _ = growing.cover(row, item)?,
                }
            }
            Ok(())
        };
        read_row().at(format_args!("line {}", index + 1))?;
    }
    Ok(growing.finish())
}
