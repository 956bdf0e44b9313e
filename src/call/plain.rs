//! A shortcut for what most replies are: a list of calls whose values are simple literals. Both
//! dialects read those alike. Anything else is `None`, and takes the long way through the parser.

use indexmap::IndexMap;

use super::{Call, Invocation, Value, is_plain_name};

/// The tolerant reading takes only the end of a far longer name.
const MAX_NAME_BYTES: usize = 100;

/// A reply that is `Platform:[calls]` and nothing more.
pub fn invocation(reply: &str) -> Option<Invocation> {
    let mut rest = Rest(reply);
    let platform = rest.name_before(b':')?.into();
    let calls = rest.calls()?;
    rest.0.is_empty().then_some(Invocation { platform, calls })
}

struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn calls(&mut self) -> Option<Vec<Call>> {
        let mut calls = Vec::new();
        self.take(b'[')?;
        loop {
            let function = self.name_before(b'(')?.to_owned();
            let arguments = self.arguments()?;
            calls.push(Call {
                function,
                arguments,
            });
            if self.take(b',').is_none() {
                return self.take(b']').map(|()| calls);
            }
        }
    }

    fn arguments(&mut self) -> Option<IndexMap<String, Value>> {
        let mut arguments = IndexMap::new();
        loop {
            let name = self.name_before(b'=')?.to_owned();
            if arguments.insert(name, self.value()?).is_some() {
                return None;
            }
            if self.take(b',').is_none() {
                return self.take(b')').map(|()| arguments);
            }
        }
    }

    fn value(&mut self) -> Option<Value> {
        if let Some(&quote @ (b'"' | b'\'')) = self.0.as_bytes().first() {
            self.0 = &self.0[1..];
            // A brace may begin an answer in JSON, and a four-byte character may be a surrogate.
            let text = self.run(|it| it != quote && !matches!(it, ..b' ' | b'\\' | b'{' | 0xf0..));
            return self.take(quote).map(|()| text.into());
        }
        match self.word() {
            "True" => Some(Value::Bool(true)),
            "False" => Some(Value::Bool(false)),
            digits if digits.len() > 1 && digits.starts_with('0') => None,
            digits => digits.parse::<u64>().ok().map(|it| Value::Int(it.into())),
        }
    }

    fn name_before(&mut self, mark: u8) -> Option<&'a str> {
        let name =
            Some(self.word()).filter(|it| it.len() <= MAX_NAME_BYTES && is_plain_name(it))?;
        self.take(mark).map(|()| name)
    }

    fn word(&mut self) -> &'a str {
        self.run(|it| it.is_ascii_alphanumeric() || it == b'_')
    }

    /// A mark, and the spaces after it.
    fn take(&mut self, mark: u8) -> Option<()> {
        self.0 = self.0.strip_prefix(char::from(mark))?;
        self.run(|it| it == b' ');
        Some(())
    }

    /// `belongs` must not end a run inside a character.
    fn run(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let length = self.0.bytes().take_while(|it| belongs(*it)).count();
        let (run, rest) = self.0.split_at(length);
        self.0 = rest;
        run
    }
}
