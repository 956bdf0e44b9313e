//! A shortcut through records whose large members repeat those of earlier records, as most bytes
//! of a benchmark do. Recognising a member is one comparison, which is far less than parsing it.

use std::cmp::Ordering;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::records::TextPosition;

const LEAST_BYTES_TO_KEEP: usize = 256;
/// Bounds what a file with no repeats can cost.
const MAX_KEPT_BYTES: usize = 32 << 20;

type Member = (String, Rc<RawValue>);

#[derive(Default)]
pub struct Repeats {
    /// In the order of their text, each with the place where it would end if it began a file.
    known: Vec<(Rc<RawValue>, TextPosition)>,
    kept_bytes: usize,
}

pub struct Shortcut {
    pub members: Vec<Member>,
    pub length: usize,
    pub end: TextPosition,
}

/// The rest of some text, and where that is.
struct Cursor<'a> {
    rest: &'a [u8],
    place: TextPosition,
}

impl Repeats {
    /// The object that `text` begins with. `None` if it is not whole and sound, and the caller
    /// must take the long way, which says why.
    pub fn read(&mut self, text: &[u8], start: TextPosition) -> Option<Shortcut> {
        let (mut cursor, mut members) = (
            Cursor {
                rest: text,
                place: start,
            },
            Vec::new(),
        );
        let mut has_more = cursor.take(b'{');
        while has_more {
            let name = cursor.parse()?;
            members.push((name, cursor.take(b':').then(|| self.value(&mut cursor))??));
            has_more = cursor.take(b',');
        }
        (!members.is_empty() && cursor.take(b'}')).then(|| Shortcut {
            members,
            length: text.len() - cursor.rest.len(),
            end: cursor.place,
        })
    }

    fn value(&mut self, cursor: &mut Cursor<'_>) -> Option<Rc<RawValue>> {
        cursor.skip_space();
        match self
            .known
            .binary_search_by(|(known, _)| order(known.get().as_bytes(), cursor.rest))
        {
            Ok(index) => {
                let (value, extent) = &self.known[index];
                (cursor.rest, cursor.place) = (
                    &cursor.rest[value.get().len()..],
                    cursor.place.then(*extent),
                );
                Some(Rc::clone(value))
            }
            Err(index) => {
                let value: Rc<RawValue> = cursor.parse::<Box<RawValue>>()?.into();
                let text = value.get();
                // Such a value closes itself, so no other can begin with the whole of it.
                if text.len() >= LEAST_BYTES_TO_KEEP
                    && text.ends_with([']', '}', '"'])
                    && self.kept_bytes < MAX_KEPT_BYTES
                {
                    self.kept_bytes += text.len();
                    self.known.insert(
                        index,
                        (
                            Rc::clone(&value),
                            TextPosition::START.after(text.as_bytes()),
                        ),
                    );
                }
                Some(value)
            }
        }
    }
}

/// `Equal` if the text begins with the known value.
fn order(known: &[u8], text: &[u8]) -> Ordering {
    let common = common_length(known, text);
    known
        .get(common)
        .map_or(Ordering::Equal, |byte| Some(byte).cmp(&text.get(common)))
}

/// How many bytes two texts begin with in common. WebAssembly's own `memcmp` goes byte by byte.
fn common_length(a: &[u8], b: &[u8]) -> usize {
    let (a_words, b_words) = (a.as_chunks::<16>().0, b.as_chunks::<16>().0);
    let mut words = 0;
    while words < a_words.len()
        && words < b_words.len()
        && u128::from_ne_bytes(a_words[words]) == u128::from_ne_bytes(b_words[words])
    {
        words += 1;
    }
    let start = 16 * words;
    start
        + a[start..]
            .iter()
            .zip(&b[start..])
            .take_while(|(a, b)| a == b)
            .count()
}

impl Cursor<'_> {
    fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        (self.rest, self.place) = (rest, self.place.after(passed));
    }

    fn skip_space(&mut self) {
        self.advance(
            self.rest
                .iter()
                .take_while(|it| b" \t\r\n".contains(it))
                .count(),
        );
    }

    fn take(&mut self, byte: u8) -> bool {
        self.skip_space();
        let is_next = self.rest.first() == Some(&byte);
        self.advance(usize::from(is_next));
        is_next
    }

    fn parse<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut values = Deserializer::from_slice(self.rest).into_iter();
        let value = values.next()?.ok()?;
        self.advance(values.byte_offset());
        Some(value)
    }
}
