//! Macro expansion.
//!
//! An expansion is pushed on the `pending` stack, last token first, above an `End` token that has the macro's name:
//! the macro is active until that is popped. An `End` token without a name is a barrier, under a piece of text that is
//! expanded alone. Arguments, their expansions and the substituted body are built at the end of `output`.

use std::ops::Range;

use hlslc_source::{Location, MacroUse, Name};
use smallvec::SmallVec;

use crate::lexer::{self, Lexer};
use crate::macros::{Body, Builtin, Definition, Macro, Role};
use crate::messages::{self, Message};
use crate::preprocessor::{Fallible, OpenFile, Preprocessor};
use crate::{Token, TokenFlags, TokenKind, limits};

/// An argument of a macro call, as ranges of `output`.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 8]>;

/// The file that follows the pending tokens; none if there is a barrier under them.
type Rest<'a, 'b> = Option<&'a mut OpenFile<'b>>;

const SPACING: TokenFlags = TokenFlags::AFTER_SPACE.union(TokenFlags::STARTS_LINE);

impl Preprocessor<'_> {
    /// Outputs the expansion of a macro whose name was read from `file`.
    pub fn expand_in_file(&mut self, mut token: Token, file: &mut OpenFile) -> Fallible {
        loop {
            self.output_or_expand(token, Some(file))?;
            match self.pop_pending() {
                Some(next) => token = next,
                None => return Ok(()),
            }
        }
    }

    /// Expands a range of `output` as if nothing followed it. Returns where the result is.
    pub fn expand_alone(&mut self, range: Range<usize>) -> Fallible<Range<usize>> {
        let is_plain = |token: &Token| token.kind != TokenKind::Identifier || !self.macros.is_defined(token.name);
        if !self.in_condition && self.output[range.clone()].iter().all(is_plain) {
            return Ok(range);
        }
        let location = self.output.get(range.start).map_or(Location::NONE, |token| token.location);
        self.charge(range.len(), location)?;
        self.argument_depth += 1;
        if self.argument_depth > limits::NESTING {
            return Err(self.fatal(location, Message::NestedTooDeeply));
        }
        self.pending.push(Token::new(TokenKind::End, Name::EMPTY, location));
        self.pending.extend(self.output[range].iter().rev());
        let start = self.output.len();
        while let Some(token) = self.pop_pending() {
            self.output_or_expand(token, None)?;
        }
        self.pending.pop();
        self.argument_depth -= 1;
        Ok(start..self.output.len())
    }

    /// The next pending token above any barrier.
    #[inline]
    fn pop_pending(&mut self) -> Option<Token> {
        loop {
            let token = self.pending.pop_if(|token| token.kind != TokenKind::End || !token.name.is_empty())?;
            if token.kind != TokenKind::End {
                return Some(token);
            }
            if let Some(ended) = self.macros.get(token.name) {
                ended.is_active = false;
            }
        }
    }

    #[inline]
    fn output_or_expand(&mut self, mut token: Token, rest: Rest) -> Fallible {
        if token.kind == TokenKind::Identifier && !token.flags.contains(TokenFlags::NO_EXPAND) {
            match self.macros.get(token.name) {
                Some(found) if found.is_active => token.flags |= TokenFlags::NO_EXPAND,
                Some(&mut found) => return self.expand(token, found, rest),
                None if self.in_condition && token.name == Name::DEFINED => token = self.evaluate_defined(token),
                None => {}
            }
        }
        self.output.push(token);
        Ok(())
    }

    fn expand(&mut self, name: Token, found: Macro, mut rest: Rest) -> Fallible {
        let body = match found.definition {
            Definition::Builtin(builtin) => return self.expand_builtin(name, builtin, rest),
            _ => self.body(found).expect("a macro that is not built in has a body"),
        };
        if let Some(entry) = self.macros.get(name.name) {
            entry.definition = Definition::Read(body);
        }
        let floor = self.output.len();
        let mut arguments = Arguments::new();
        if let Some(count) = body.parameter_count {
            if !self.take_left_paren(&mut rest) {
                self.output.push(name);
                return Ok(());
            }
            let last = if body.is_variadic { count as usize } else { usize::MAX };
            self.read_arguments(name, last, rest, &mut arguments)?;
            if !self.fit_arguments(name, body, &mut arguments) {
                self.output.truncate(floor);
                return Ok(());
            }
        }
        let first = MacroUse { name: name.name, spelling: found.start, invocation: name.location };
        let Some(start) = self.sources.add_expansion(first, found.length) else {
            return Err(self.fatal(name.location, Message::TooMuchExpansion));
        };
        let result = self.substitute(body, &mut arguments, |at| start.advance(at.offset_from(found.start)))?;
        self.charge(self.output.len() - floor + 4, name.location)?;
        if let Some(first) = self.output.get_mut(result) {
            first.flags = (first.flags - SPACING) | (name.flags & SPACING);
            self.pending.push(Token::new(TokenKind::End, name.name, name.location));
            self.pending.extend(self.output[result..].iter().rev());
            if let Some(entry) = self.macros.get(name.name) {
                entry.is_active = true;
            }
        }
        self.output.truncate(floor);
        Ok(())
    }

    /// Counts work against the limit on expansion.
    #[inline]
    fn charge(&mut self, work: usize, location: Location) -> Fallible {
        self.expansion_work += work;
        if self.expansion_work > limits::EXPANSION_WORK {
            return Err(self.fatal(self.sources.file_location(location), Message::TooMuchExpansion));
        }
        Ok(())
    }

    fn take_left_paren(&mut self, rest: &mut Rest) -> bool {
        if let Some(token) = self.pop_pending() {
            if token.kind != TokenKind::LeftParen {
                self.pending.push(token);
            }
            return token.kind == TokenKind::LeftParen;
        }
        let Some(file) = rest else { return false };
        let mut ahead = file.lexer;
        let found = self.next_in_file(&mut ahead).kind == TokenKind::LeftParen;
        if found {
            file.lexer = ahead;
        }
        found
    }

    #[inline(never)]
    pub fn next_in_file(&mut self, lexer: &mut Lexer) -> Token {
        lexer.next(self.names)
    }

    /// The next token of an argument list, unexpanded. Directives in the list are run.
    fn next_in_arguments(&mut self, rest: &mut Rest) -> Fallible<Option<Token>> {
        if let Some(mut token) = self.pop_pending() {
            if token.kind == TokenKind::Identifier && self.macros.get(token.name).is_some_and(|found| found.is_active) {
                token.flags |= TokenFlags::NO_EXPAND;
            }
            return Ok(Some(token));
        }
        let Some(file) = rest else { return Ok(None) };
        loop {
            let token = self.next_in_file(&mut file.lexer);
            match token.kind {
                TokenKind::End => return Ok(None),
                TokenKind::Hash if token.flags.contains(TokenFlags::STARTS_LINE) => {
                    self.directive(token, file, true)?
                }
                _ => {
                    return self
                        .charge(1, token.location)
                        .map(|()| Some(Token { flags: token.flags & TokenFlags::AFTER_SPACE, ..token }));
                }
            }
        }
    }

    /// Reads up to the closing parenthesis. Argument number `last` takes all the commas that are left.
    fn read_arguments(&mut self, name: Token, last: usize, mut rest: Rest, arguments: &mut Arguments) -> Fallible {
        let (mut start, mut depth) = (self.output.len(), 0);
        loop {
            let Some(token) = self.next_in_arguments(&mut rest)? else {
                let text = self.names[name.name].to_owned();
                return Err(self.fatal(name.location, Message::UnterminatedCall(&text)));
            };
            match token.kind {
                TokenKind::RightParen | TokenKind::Comma
                    if depth == 0 && (token.kind == TokenKind::RightParen || arguments.len() + 1 < last) =>
                {
                    arguments.push(Argument { written: start..self.output.len(), expanded: None });
                    if token.kind == TokenKind::RightParen {
                        return Ok(());
                    }
                    start = self.output.len();
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            self.output.push(token);
        }
    }

    /// Checks the number of arguments. A variadic argument that was left out stays absent.
    fn fit_arguments(&mut self, name: Token, body: Body, arguments: &mut Arguments) -> bool {
        let expected = body.parameter_count.unwrap_or(0) as usize;
        let least = expected - usize::from(body.is_variadic);
        if least == 0 && matches!(&arguments[..], [only] if only.written.is_empty()) {
            arguments.clear();
        }
        let fits = (least..=expected).contains(&arguments.len());
        if !fits {
            let message = Message::ArgumentCount { name: &self.names[name.name], expected, given: arguments.len() };
            let definition = self.macros.location(name.name);
            self.diagnostics.push(message.at(name.location)).note(definition, messages::DEFINED_HERE);
        }
        fits
    }

    /// Appends a body to `output`, with its parameters replaced and its pastes done. Returns where it starts.
    fn substitute(
        &mut self,
        body: Body,
        arguments: &mut Arguments,
        place: impl Fn(Location) -> Location,
    ) -> Fallible<usize> {
        let pieces = body.pieces();
        let is_operand_of_paste = |this: &Self, index: usize| {
            body.pastes
                && !this.options.legacy_macro_expansion
                && this.macros.pieces[index..pieces.end].iter().take(2).any(|piece| piece.pasted)
        };
        if !arguments.is_empty() {
            for index in pieces.clone() {
                if let Role::Argument(number) = self.macros.pieces[index].role
                    && let Some(argument @ Argument { expanded: None, .. }) = arguments.get_mut(number as usize)
                    && !is_operand_of_paste(self, index)
                {
                    argument.expanded = Some(self.expand_alone(argument.written.clone())?);
                }
            }
        }
        let result = self.output.len();
        // Where the left operand of a paste starts; it may be empty.
        let mut left = result;
        for index in pieces.clone() {
            let piece = self.macros.pieces[index];
            let token = Token { location: place(piece.token.location), ..piece.token };
            let start = self.output.len();
            if !piece.pasted {
                left = start;
            }
            match piece.role {
                Role::Literal => self.output.push(token),
                Role::Stringized(number) => {
                    let written = arguments.get(number as usize).map_or(0..0, |argument| argument.written.clone());
                    let name = self.stringize(written);
                    self.charge(self.spelling.len(), token.location)?;
                    self.output.push(Token { kind: TokenKind::String, name, ..token });
                }
                Role::Argument(number) => {
                    let argument = arguments.get(number as usize);
                    let range = match argument {
                        Some(Argument { expanded: Some(range), .. }) if !is_operand_of_paste(self, index) => {
                            range.clone()
                        }
                        Some(argument) => argument.written.clone(),
                        None => 0..0,
                    };
                    self.charge(range.len() / 4, token.location)?;
                    self.output.extend_from_within(range);
                    if let Some(first) = self.output.get_mut(start) {
                        first.flags = (first.flags - SPACING) | token.flags;
                    }
                    // `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no variadic arguments.
                    let is_variadic = body.is_variadic && Some(number as u16 + 1) == body.parameter_count;
                    if is_variadic && piece.pasted && start > left && self.output[start - 1].kind == TokenKind::Comma {
                        if argument.is_none() {
                            self.output.pop();
                        }
                        continue;
                    }
                }
            }
            if piece.pasted && left < start && start < self.output.len() {
                self.paste(start, token.location)?;
            }
        }
        Ok(result)
    }

    /// Joins `output[right]` to the token before it.
    fn paste(&mut self, right: usize, location: Location) -> Fallible {
        self.spelling.clear();
        self.spelling.push_str(self.output[right - 1].spelling(self.names));
        self.spelling.push_str(self.output[right].spelling(self.names));
        self.charge(self.spelling.len() / 4, location)?;
        let (kind, end) = lexer::scan(&self.spelling, 0);
        if end != self.spelling.len() {
            self.diagnostics.push(Message::BadPaste(&self.spelling).at(location));
            return Ok(());
        }
        let name = if kind.punctuator().is_some() { Name::EMPTY } else { self.names.intern(&self.spelling) };
        self.output[right - 1] = Token { kind, name, location, flags: self.output[right - 1].flags & SPACING };
        self.output.remove(right);
        Ok(())
    }

    fn stringize(&mut self, range: Range<usize>) -> Name {
        self.spelling.clear();
        self.spelling.push('"');
        for (index, token) in self.output[range].iter().enumerate() {
            if index > 0 && token.flags.intersects(SPACING) {
                self.spelling.push(' ');
            }
            match token.kind {
                TokenKind::String | TokenKind::Character | TokenKind::Unknown => {
                    push_escaped(&mut self.spelling, token.spelling(self.names));
                }
                _ => self.spelling.push_str(token.spelling(self.names)),
            }
        }
        self.spelling.push('"');
        self.names.intern(&self.spelling)
    }

    /// Reads the operand of `defined`, and gives the answer as a number.
    fn evaluate_defined(&mut self, operator: Token) -> Token {
        let mut operand = self.pop_pending();
        let in_parentheses = operand.is_some_and(|token| token.kind == TokenKind::LeftParen);
        if in_parentheses {
            operand = self.pop_pending();
        }
        let name = operand.filter(|token| token.kind == TokenKind::Identifier).map(|token| token.name);
        if name.is_none() {
            self.report(operator.location, Message::ExpectedInCondition("a macro name after 'defined'"));
        } else if in_parentheses && self.pop_pending().is_none_or(|token| token.kind != TokenKind::RightParen) {
            self.report(operator.location, Message::ExpectedInCondition("')' after the operand of 'defined'"));
        }
        truth(operator, name.is_some_and(|name| self.macros.is_defined(name)))
    }

    #[cold]
    fn expand_builtin(&mut self, token: Token, builtin: Builtin, mut rest: Rest) -> Fallible {
        let is_late = self.includes.depth() == 0;
        self.deferred.must_read_in_order |= match builtin {
            Builtin::Counter => true,
            Builtin::IncludeLevel | Builtin::HasInclude | Builtin::PragmaOperator => is_late,
            Builtin::File | Builtin::Line | Builtin::HasFeature => false,
        };
        let floor = self.output.len();
        if matches!(builtin, Builtin::HasInclude | Builtin::HasFeature | Builtin::PragmaOperator) {
            if !self.take_left_paren(&mut rest) {
                self.output.push(token);
                return Ok(());
            }
            self.read_arguments(token, 1, rest, &mut Arguments::new())?;
        }
        let operand = floor..self.output.len();
        let mut number =
            |value: u32| Token { kind: TokenKind::Number, name: self.names.intern(&value.to_string()), ..token };
        let result = match builtin {
            Builtin::Line => number(self.sources.position(token.location).map_or(0, |position| position.line)),
            Builtin::IncludeLevel => number(self.includes.depth().saturating_sub(1) as u32),
            Builtin::Counter => {
                self.counter += 1;
                number(self.counter - 1)
            }
            Builtin::File => {
                let path = self.sources.position(token.location).map_or("", |position| position.path);
                Token { kind: TokenKind::String, name: self.names.intern(&quote(path)), ..token }
            }
            Builtin::HasFeature => truth(
                token,
                self.output.get(floor).is_some_and(|name| self.options.features.contains(&name.spelling(self.names))),
            ),
            Builtin::HasInclude => {
                let name = self.computed_header_name(operand, token.location)?;
                truth(token, self.find_include(&name, token.location)?.is_some())
            }
            Builtin::PragmaOperator => return self.pragma_operator(token, operand),
        };
        self.output.truncate(floor);
        self.output.push(result);
        Ok(())
    }
}

fn truth(place: Token, value: bool) -> Token {
    Token { kind: TokenKind::Number, name: if value { Name::ONE } else { Name::ZERO }, ..place }
}

fn push_escaped(literal: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ => literal.push(character),
        }
    }
}

/// The string literal whose value is `text`.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    push_escaped(&mut literal, text);
    literal + "\""
}

/// A string literal without its quotes, and without the backslashes before quotes and backslashes.
pub fn unquote(literal: &str) -> String {
    let mut characters = literal[1..literal.len() - 1].chars().peekable();
    let next = || {
        let character = characters.next()?;
        Some(characters.next_if(|next| character == '\\' && matches!(next, '"' | '\\')).unwrap_or(character))
    };
    std::iter::from_fn(next).collect()
}
