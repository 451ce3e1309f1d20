//! Directives, and the nesting of conditional groups.

use std::ops::Range;

use hlslc_source::{Location, Name};

use crate::expand::unquote;
use crate::lexer::Lexer;
use crate::messages::Message;
use crate::preprocessor::{Fallible, OpenFile, Preprocessor};
use crate::{Token, TokenKind, condition, skip};

/// An `#if` whose `#endif` has not come yet.
pub struct Conditional {
    pub location: Location,
    /// One of its groups has been chosen.
    is_decided: bool,
    has_else: bool,
    /// The macro that it tests, if it opens the file with `#ifndef` and has only one group.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    /// Runs the directive that `hash` starts, and skips any text that it makes inactive.
    pub fn directive(&mut self, hash: Token, file: &mut OpenFile, in_arguments: bool) -> Fallible {
        let word = file.lexer.next_in_line(self.names);
        match word.name {
            _ if word.kind == TokenKind::End => {}
            _ if word.kind == TokenKind::Number => self.line_directive(word, Some(word), &mut file.lexer)?,
            Name::DEFINE => {
                if let Some(name) = self.macro_name(&mut file.lexer) {
                    self.define(name, file);
                }
            }
            Name::UNDEF => {
                if let Some(name) = self.macro_name(&mut file.lexer) {
                    self.macros.undefine(name.name);
                }
                self.expect_line_end(word, &mut file.lexer);
            }
            Name::IF | Name::IFDEF | Name::IFNDEF => {
                if !self.open_conditional(hash, word, file)? {
                    self.skip_inactive(file)?;
                }
            }
            Name::ELIF | Name::ELSE | Name::ENDIF => {
                if !self.next_group(word, file)? {
                    self.skip_inactive(file)?;
                }
            }
            Name::INCLUDE if in_arguments => return Err(self.fatal(word.location, Message::IncludeInArguments)),
            Name::INCLUDE => self.include(word, &mut file.lexer)?,
            Name::PRAGMA => self.pragma(word.location, &mut file.lexer),
            Name::LINE => self.line_directive(word, None, &mut file.lexer)?,
            Name::ERROR => _ = self.report(word.location, Message::UserError(rest_of_line(&mut file.lexer))),
            Name::WARNING => _ = self.report(word.location, Message::UserWarning(rest_of_line(&mut file.lexer))),
            _ => {
                self.diagnostics.push(Message::UnknownDirective(word.spelling(self.names)).at(word.location));
                rest_of_line(&mut file.lexer);
            }
        }
        Ok(())
    }

    fn macro_name(&mut self, lexer: &mut Lexer) -> Option<Token> {
        let token = lexer.next_in_line(self.names);
        if token.kind != TokenKind::Identifier {
            self.report(token.location, Message::ExpectedMacroName);
            rest_of_line(lexer);
            return None;
        }
        Some(token)
    }

    pub fn expect_line_end(&mut self, directive: Token, lexer: &mut Lexer) {
        let extra = lexer.next_in_line(self.names);
        if extra.kind != TokenKind::End {
            self.diagnostics.push(Message::ExtraTokens(&self.names[directive.name]).at(extra.location));
            rest_of_line(lexer);
        }
    }

    /// Appends the tokens up to the end of the line to `output`, from which the caller removes them.
    pub fn read_line(&mut self, lexer: &mut Lexer) -> Range<usize> {
        let start = self.output.len();
        loop {
            let token = lexer.next_in_line(self.names);
            if token.kind == TokenKind::End {
                return start..self.output.len();
            }
            self.output.push(token);
        }
    }

    /// Runs `#if`, `#ifdef` or `#ifndef`. Returns whether its first group is active.
    fn open_conditional(&mut self, hash: Token, word: Token, file: &mut OpenFile) -> Fallible<bool> {
        let (holds, absent_macro) = if word.name == Name::IF {
            self.condition(word, &mut file.lexer)?
        } else {
            let name = self.macro_name(&mut file.lexer).map(|token| token.name);
            self.expect_line_end(word, &mut file.lexer);
            let is_defined = name.is_some_and(|name| self.macros.is_defined(name));
            if word.name == Name::IFDEF { (is_defined, None) } else { (!is_defined, name) }
        };
        let guard = absent_macro.filter(|_| file.first_token == hash.location);
        file.conditionals.push(Conditional { location: word.location, is_decided: holds, has_else: false, guard });
        Ok(holds)
    }

    /// Evaluates the rest of the line. Also returns the macro, if the line is `!defined(MACRO)`.
    fn condition(&mut self, word: Token, lexer: &mut Lexer) -> Fallible<(bool, Option<Name>)> {
        let line = self.read_line(lexer);
        let absent_macro = match self.output[line.clone()] {
            [not, defined, name] | [not, defined, Token { kind: TokenKind::LeftParen, .. }, name, _] => {
                (not.kind == TokenKind::Bang && defined.is_word(Name::DEFINED)).then_some(name.name)
            }
            _ => None,
        };
        self.in_condition = true;
        let expanded = self.expand_alone(line.clone())?;
        self.in_condition = false;
        let value = condition::evaluate(&self.output[expanded], self.names, word.location);
        self.output.truncate(line.start);
        let holds = value.unwrap_or_else(|error| {
            self.diagnostics.push(*error);
            false
        });
        Ok((holds, absent_macro))
    }

    /// Runs `#elif`, `#else` or `#endif`. Returns whether the text after it is active.
    fn next_group(&mut self, word: Token, file: &mut OpenFile) -> Fallible<bool> {
        let Some(mut conditional) = file.conditionals.pop() else {
            self.diagnostics.push(Message::WithoutIf(&self.names[word.name]).at(word.location));
            rest_of_line(&mut file.lexer);
            return Ok(true);
        };
        if word.name == Name::ENDIF {
            self.expect_line_end(word, &mut file.lexer);
            if conditional.guard.is_some() && self.next_in_file(&mut { file.lexer }).kind == TokenKind::End {
                file.guard = conditional.guard;
            }
            return Ok(true);
        }
        if conditional.has_else {
            self.diagnostics.push(Message::AfterElse(&self.names[word.name]).at(word.location));
        }
        conditional.has_else |= word.name == Name::ELSE;
        let is_active = if conditional.is_decided {
            rest_of_line(&mut file.lexer);
            false
        } else if word.name == Name::ELSE {
            self.expect_line_end(word, &mut file.lexer);
            true
        } else {
            self.condition(word, &mut file.lexer)?.0
        };
        file.conditionals.push(Conditional {
            is_decided: conditional.is_decided || is_active,
            guard: None,
            ..conditional
        });
        Ok(is_active)
    }

    /// Skips to the next active group of the innermost conditional, or past its `#endif`.
    fn skip_inactive(&mut self, file: &mut OpenFile) -> Fallible {
        let bytes = file.lexer.text.as_bytes();
        let mut depth = 0_usize;
        while let Some(after_hash) = skip::next_directive(bytes, file.lexer.offset) {
            file.lexer.offset = after_hash;
            if bytes[after_hash..].starts_with(b"define") {
                continue;
            }
            let word = file.lexer.next_in_line(self.names);
            match word.name {
                Name::IF | Name::IFDEF | Name::IFNDEF => depth += 1,
                Name::ENDIF if depth > 0 => depth -= 1,
                Name::ELIF | Name::ELSE | Name::ENDIF if depth == 0 && self.next_group(word, file)? => return Ok(()),
                _ => {}
            }
        }
        file.lexer.offset = bytes.len();
        Ok(())
    }

    /// Runs `#line 12 "file"`, or `# 12 "file"` if the number has been read.
    fn line_directive(&mut self, word: Token, number: Option<Token>, lexer: &mut Lexer) -> Fallible {
        let start = self.output.len();
        self.output.extend(number);
        let end = self.read_line(lexer).end;
        let expanded = self.expand_alone(start..end)?;
        let tokens = &self.output[expanded];
        let line = tokens.first().and_then(|token| self.names[token.name].parse().ok());
        let path =
            tokens.get(1).map(|token| (token.kind == TokenKind::String).then(|| unquote(&self.names[token.name])));
        match (line, path) {
            (None, _) | (_, Some(None)) => _ = self.report(word.location, Message::BadLineDirective),
            _ if self.options.ignore_line_directives || lexer.peek_byte() != b'\n' => {}
            (Some(line), path) => self.sources.add_line_mark(lexer.location().advance(1), line, path.flatten()),
        }
        self.output.truncate(start);
        Ok(())
    }
}

/// Passes the rest of the line, and returns it.
pub fn rest_of_line<'a>(lexer: &mut Lexer<'a>) -> &'a str {
    let start = lexer.offset;
    lexer.offset = skip::line_end(lexer.text.as_bytes(), start);
    lexer.text[start..lexer.offset].trim_ascii()
}
