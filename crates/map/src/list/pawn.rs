//! Finds the calls that create objects and remove buildings in Pawn source.

use super::entries::{Entry, Lines, ListError, ObjectList, parse_number};
use super::lexer::{Lexer, Token};
use std::fmt;
use std::iter::Peekable;

/// A function whose calls are read.
struct Function {
    name: &'static str,
    /// The names of the arguments that are read. An empty name is an argument that is ignored.
    arguments: &'static [&'static str],
}

const OBJECT: &[&str] = &["model", "x", "y", "z", "rx", "ry", "rz"];
const REMOVAL: &[&str] = &["", "model", "x", "y", "z", "radius"];

/// The `CA_` functions are what scripts that use ColAndreas have in place of the others.
const FUNCTIONS: [Function; 8] = [
    Function { name: "CreateObject", arguments: OBJECT },
    Function { name: "CreateDynamicObject", arguments: OBJECT },
    Function { name: "CreateDynamicObjectEx", arguments: OBJECT },
    Function { name: "RemoveBuildingForPlayer", arguments: REMOVAL },
    Function { name: "CA_CreateObject", arguments: OBJECT },
    Function { name: "CA_CreateDynamicObject_SC", arguments: OBJECT },
    Function { name: "CA_CreateDynamicObject_DC", arguments: OBJECT },
    Function { name: "CA_RemoveBuilding", arguments: REMOVAL.split_at(1).1 },
];

/// What has been read of one argument.
#[derive(Clone, Copy, Default)]
enum Argument {
    #[default]
    Empty,
    Negated,
    /// The word `Float`, which only a colon may follow.
    Tag,
    Number(f64),
    Expression,
}

#[derive(Default)]
struct Call {
    arguments: [Argument; OBJECT.len()],
    count: usize,
    has_decimal_point: bool,
    /// Among the first arguments, the commas that a digit follows at once, and the others.
    tight_commas: usize,
    spaced_commas: usize,
}

enum Fault {
    Unclosed,
    DecimalCommas,
    Missing(&'static str),
    NotANumber(&'static str),
}

pub(super) fn read(text: &str) -> Result<ObjectList, ListError> {
    let (mut list, mut lines) = (ObjectList::default(), Lines::new(text));
    let mut lexer = Lexer::new(text);
    let (mut tokens, mut previous) = (lexer.by_ref().peekable(), "");
    while let Some(token) = tokens.next() {
        let before = std::mem::replace(&mut previous, token.text);
        let Some(function) = function_named(token.text) else { continue };
        let is_declaration = matches!(before, "native" | "stock" | "forward" | "public" | "hook");
        if is_declaration || tokens.next_if(|next| next.text == "(").is_none() {
            continue;
        }
        let line = lines.at(token.offset);
        match Call::read(&mut tokens).and_then(|call| call.entry(function)) {
            Ok(entry) => list.add(line, entry)?,
            Err(fault) => list.report(line, format_args!("{}: {fault}", function.name)),
        }
    }
    if let Some(offset) = lexer.unclosed {
        list.report(lines.at(offset), "this comment or `#if` never ends, so the rest is left out");
    }
    Ok(list)
}

fn function_named(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

impl Call {
    /// Reads from after the opening bracket. It stops before another call that is to be read, so
    /// that a missing bracket costs only one entry.
    fn read<'a>(tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>) -> Result<Self, Fault> {
        let (mut call, mut depth) = (Self::default(), 0_usize);
        loop {
            let token = tokens.next_if(|it| it.text != ";" && function_named(it.text).is_none());
            let Token { text, offset } = token.ok_or(Fault::Unclosed)?;
            match (text, depth) {
                (")", 0) => return Ok(Self { count: call.count + 1, ..call }),
                (",", 0) => {
                    let is_tight = tokens.peek().is_some_and(|next| next.offset == offset + 1);
                    if (1..OBJECT.len()).contains(&call.count) {
                        call.tight_commas += usize::from(is_tight);
                        call.spaced_commas += usize::from(!is_tight);
                    }
                    call.count += 1;
                    continue;
                }
                ("(" | "{" | "[", _) => depth += 1,
                (")" | "}" | "]", _) => depth = depth.saturating_sub(1),
                _ => {}
            }
            if let Some(argument) = call.arguments.get_mut(call.count) {
                *argument = argument.followed_by(text);
                call.has_decimal_point |= text.contains('.');
            }
        }
    }

    fn entry(&self, function: &Function) -> Result<Entry, Fault> {
        // In some locales an editor writes 12,5 for 12.5, which reads as two arguments.
        let expected = function.arguments.len();
        let floats = function.arguments.iter().skip_while(|&&name| name != "x").count();
        let least = if self.spaced_commas > 0 { expected + 1 } else { expected + floats };
        if !self.has_decimal_point && self.tight_commas > 0 && self.count >= least {
            return Err(Fault::DecimalCommas);
        }
        let mut numbers = [0.0; OBJECT.len()];
        let named = function.arguments.iter().zip(self.arguments).filter(|it| !it.0.is_empty());
        for (number, (name, argument)) in numbers.iter_mut().zip(named) {
            *number = match argument {
                Argument::Number(value) => value,
                Argument::Empty => return Err(Fault::Missing(name)),
                _ => return Err(Fault::NotANumber(name)),
            };
        }
        let [model, x, y, z, radius, ..] = numbers;
        Ok(match function.arguments {
            OBJECT => Entry::Object(numbers),
            _ => Entry::Removal([model, x, y, z, radius]),
        })
    }
}

impl Argument {
    fn followed_by(self, token: &str) -> Self {
        match (self, token) {
            (_, "(" | ")") | (Self::Empty, "+") => self,
            (Self::Empty, "-") => Self::Negated,
            (Self::Empty, "Float") => Self::Tag,
            (Self::Tag, ":") => Self::Empty,
            (Self::Empty, _) => literal(token).map_or(Self::Expression, Self::Number),
            (Self::Negated, _) => literal(token).map_or(Self::Expression, |it| Self::Number(-it)),
            _ => Self::Expression,
        }
    }
}

/// Pawn allows `_` between digits. An `f` at the end is from editors that write for C too.
fn literal(token: &str) -> Option<f64> {
    match token.strip_prefix("0x") {
        Some(digits) => i32::from_str_radix(digits, 16).ok().map(f64::from),
        None if token.starts_with('_') => None,
        None if token.contains('_') => parse_number(&token.replace('_', "")),
        None => parse_number(token.strip_suffix('f').unwrap_or(token)),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unclosed => write!(out, "the closing bracket is missing"),
            Self::DecimalCommas => {
                write!(out, "the numbers seem to have decimal commas; use points")
            }
            Self::Missing(name) => write!(out, "the argument `{name}` is missing"),
            Self::NotANumber(name) => write!(out, "the argument `{name}` is not a plain number"),
        }
    }
}
