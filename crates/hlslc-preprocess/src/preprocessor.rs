//! The preprocessor's state, and its loop over a file.

use hlslc_source::{Diagnostic, Diagnostics, FileId, FileSystem, Location, Name, Names, SourceText, Sources};

use crate::deferred::Deferred;
use crate::directive::Conditional;
use crate::include::Includes;
use crate::lexer::Lexer;
use crate::macros::Macros;
use crate::messages::Message;
use crate::{Options, Preprocessed, Token, TokenFlags, TokenKind, limits};

/// An error after which nothing more is read. It has been reported.
pub struct Fatal;

pub type Fallible<T = ()> = Result<T, Fatal>;

/// A file that is being read.
pub struct OpenFile<'a> {
    pub id: FileId,
    pub lexer: Lexer<'a>,
    pub first_token: Location,
    /// The `#if`s that are open, innermost last.
    pub conditionals: smallvec::SmallVec<[Conditional; 8]>,
    /// The macro of an `#ifndef` that spans the whole file.
    pub guard: Option<Name>,
}

impl<'a> OpenFile<'a> {
    pub fn new(id: FileId, lexer: Lexer<'a>, first_token: Location) -> Self {
        OpenFile { id, lexer, first_token, conditionals: Default::default(), guard: None }
    }
}

pub struct Preprocessor<'a> {
    pub options: &'a Options<'a>,
    pub files: &'a dyn FileSystem,
    pub names: &'a mut Names,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Diagnostics,
    pub macros: Macros,
    pub includes: Includes,
    pub deferred: Deferred,
    /// The finished tokens. Expansion also uses the end as a stack for arguments, and so allocates nothing.
    pub output: Vec<Token>,
    /// Tokens to read before the file's next, last first. See `expand.rs`.
    pub pending: Vec<Token>,
    pub expansion_work: usize,
    pub argument_depth: u32,
    /// Whether `defined` is an operator.
    pub in_condition: bool,
    pub counter: u32,
    /// Room for the text of a token that `#` or `##` makes.
    pub spelling: String,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        options: &'a Options<'a>,
        files: &'a dyn FileSystem,
        names: &'a mut Names,
        sources: &'a mut Sources,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Preprocessor {
            macros: Macros::new(names),
            options,
            files,
            names,
            sources,
            diagnostics,
            includes: Includes::default(),
            deferred: Deferred::default(),
            output: Vec::with_capacity(2048),
            pending: Vec::with_capacity(256),
            expansion_work: 0,
            argument_depth: 0,
            in_condition: false,
            counter: 0,
            spelling: String::new(),
        }
    }

    /// Gives nothing if bodies were left out that the result turned out to depend on.
    pub fn run(mut self, path: &str, text: SourceText) -> Option<Preprocessed> {
        self.deferred.is_enabled = self.options.only_bodies_for.is_some();
        let mut result = Preprocessed::default();
        let end = self.read_unit(path, text, &mut result).unwrap_or_else(|Fatal| {
            self.output.clear();
            Location::NONE
        });
        self.output.push(Token::new(TokenKind::End, Name::EMPTY, end));
        (result.files_read, result.files_missing) = self.includes.into_paths();
        (!self.deferred.is_unsound()).then_some(Preprocessed { tokens: self.output, ..result })
    }

    /// Returns the location of the main file's end.
    fn read_unit(&mut self, path: &str, text: SourceText, result: &mut Preprocessed) -> Fallible<Location> {
        let length = text.as_str().trim_end().len() as u32;
        let main = self.add_file(path.to_owned(), text.clone(), Location::NONE)?;
        let prelude = self.add_file("<command line>".to_owned(), self.options.prelude.into(), Location::NONE)?;
        self.includes.enter_main(path, text);
        self.read_file(prelude)?;
        self.read_file(main)?;
        let end = self.sources.start(main).advance(length);
        if let Some(name) = self.options.final_macro.and_then(|text| self.names.find(text))
            && self.macros.is_defined(name)
        {
            let start = self.output.len();
            self.output.push(Token::new(TokenKind::Identifier, name, self.macros.location(name)));
            let expanded = self.expand_alone(start..start + 1)?;
            result.final_macro = Some(self.output[expanded].to_vec());
            self.output.truncate(start);
        }
        self.includes.leave_main();
        if let Some(entry) = self.options.only_bodies_for {
            self.read_named_bodies(self.names.find(entry))?;
        }
        Ok(end)
    }

    pub fn add_file(&mut self, path: String, text: SourceText, included_from: Location) -> Fallible<FileId> {
        let file = self.sources.add_file(path, text, included_from);
        file.ok_or_else(|| self.fatal(included_from, Message::TooMuchText))
    }

    /// Reads a file to its end. Returns its include guard, if it has one.
    pub fn read_file(&mut self, id: FileId) -> Fallible<Option<Name>> {
        let text = self.sources.text(id).clone();
        let lexer = Lexer::new(text.as_str(), self.sources.start(id));
        let first_token = self.next_in_file(&mut { lexer }).location;
        let mut file = OpenFile::new(id, lexer, first_token);
        self.read_to_end(&mut file)?;
        Ok(file.guard)
    }

    pub fn read_to_end(&mut self, file: &mut OpenFile) -> Fallible {
        loop {
            let token = self.copy_plain_tokens(&mut file.lexer, self.deferred.is_enabled && self.includes.depth() > 1);
            match token.kind {
                TokenKind::End => break,
                TokenKind::Hash => self.directive(token, file, false)?,
                _ if self.output.len() >= limits::TOKENS => {
                    return Err(self.fatal(token.location, Message::TooManyTokens));
                }
                TokenKind::LeftBrace => self.open_brace(token, file),
                _ => self.expand_in_file(token, file)?,
            }
        }
        if let Some(location) = file.lexer.open_comment {
            self.report(location, Message::UnterminatedComment);
        }
        for conditional in &file.conditionals {
            self.report(conditional.location, Message::UnterminatedIf);
        }
        Ok(())
    }

    /// The hot loop: outputs tokens up to a macro, a directive, the end or the limit, and returns that token.
    #[inline(never)]
    fn copy_plain_tokens(&mut self, file_lexer: &mut Lexer, stops_at_brace: bool) -> Token {
        let mut lexer = *file_lexer;
        let token = loop {
            let token = lexer.next(self.names);
            let is_plain = match token.kind {
                TokenKind::Identifier => !self.macros.is_defined(token.name),
                TokenKind::Hash => !token.flags.contains(TokenFlags::STARTS_LINE),
                TokenKind::End => false,
                TokenKind::LeftBrace => !stops_at_brace,
                _ => true,
            };
            if !is_plain || self.output.len() >= limits::TOKENS && token.kind != TokenKind::Hash {
                break token;
            }
            self.output.push(token);
        };
        *file_lexer = lexer;
        token
    }

    #[cold]
    pub fn report(&mut self, location: Location, message: Message) -> &mut Diagnostic {
        self.diagnostics.push(message.at(location))
    }

    #[cold]
    pub fn fatal(&mut self, location: Location, message: Message) -> Fatal {
        self.report(location, message);
        Fatal
    }
}
