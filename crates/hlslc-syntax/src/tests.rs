//! The parser against a host that knows a few names.

use crate::*;
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Diagnostics, Name, Names, Sources};

#[derive(Default)]
struct Fixture {
    tree: Tree,
    names: Names,
    diagnostics: Diagnostics,
}

impl Host for Fixture {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn is_dependent(&mut self, _: &[hlslc_preprocess::Token]) -> bool {
        false
    }

    fn names(&mut self) -> &mut Names {
        &mut self.names
    }

    fn diagnostics(&mut self) -> &mut Diagnostics {
        &mut self.diagnostics
    }

    fn classify(&mut self, path: &Path) -> NameKind {
        match &self.names[path.last.name] {
            "T" => NameKind::Type,
            "Box" => NameKind::TypeTemplate,
            "make" => NameKind::FunctionTemplate,
            _ => NameKind::Other,
        }
    }

    fn is_member_template(&mut self, name: Name) -> bool {
        &self.names[name] == "Load"
    }

    fn pack_matrix(&mut self, _: u32, _: bool) {}
}

impl Fixture {
    fn tokens(&mut self, text: &str) -> Vec<Token> {
        hlslc_preprocess::tokenize(text, &mut self.names, &mut Sources::new(), &mut self.diagnostics)
    }

    /// An expression with every grouping shown.
    fn show(&self, id: Id<Expression>) -> String {
        use ExpressionKind as E;
        match self.tree[id].kind {
            E::Name(name) | E::Number(name) => self.names[name].to_owned(),
            E::Path(path) => format!("{}<>", &self.names[self.tree[path].last.name]),
            E::Unary(operator, operand) => format!("({}{})", operator.spelling(), self.show(operand)),
            E::Binary(operator, left, right) => {
                format!("({} {} {})", self.show(left), operator.spelling(), self.show(right))
            }
            E::Assign(_, target, value) => format!("({} = {})", self.show(target), self.show(value)),
            E::Conditional(test, yes, no) => format!("({} ? {} : {})", self.show(test), self.show(yes), self.show(no)),
            E::Cast(_, operand) => format!("cast({})", self.show(operand)),
            E::Call(callee, arguments) => format!("{}/{}", self.show(callee), arguments.len()),
            E::Construct(_, arguments) => format!("construct/{}", arguments.len()),
            E::Member(object, name) => format!("{}.{}", self.show(object), &self.names[name]),
            E::MemberPath(object, path) => {
                format!("{}.{}<>", self.show(object), &self.names[self.tree[path].last.name])
            }
            other => format!("{other:?}"),
        }
    }
}

fn shown(text: &str) -> String {
    let mut fixture = Fixture::default();
    let tokens = fixture.tokens(text);
    let mut parser = Parser::new(&tokens, Cursor::default(), &mut fixture);
    let expression = parser.expression().unwrap();
    assert!(parser.at(TokenKind::End));
    fixture.show(expression)
}

#[test]
fn operators_group_as_in_c() {
    assert_eq!(shown("a - b - c * -d << 1"), "(((a - b) - (c * (-d))) << 1)");
    assert_eq!(shown("a = b = c ? d : e ? f : g"), "(a = (b = (c ? d : (e ? f : g))))");
    assert_eq!(shown("a || b && c == d | e"), "(a || (b && ((c == d) | e)))");
}

#[test]
fn the_host_decides_between_a_cast_and_a_subtraction() {
    assert_eq!(shown("(T)-v"), "cast((-v))");
    assert_eq!(shown("(t)-v"), "(t - v)");
    assert_eq!(shown("(T(1, 2))-v"), "(construct/2 - v)");
}

#[test]
fn angle_brackets_belong_to_templates_only() {
    assert_eq!(shown("make<Box<T>>(a)"), "make<>/1");
    assert_eq!(shown("take<b>(a)"), "((take < b) > a)");
    assert_eq!(shown("buffer.Load<Box<T>>(0)"), "buffer.Load<>/1");
    assert_eq!(shown("job.Load < limit"), "(job.Load < limit)");
}

#[test]
fn nested_template_arguments_are_not_parsed_again_at_each_level() {
    let text = format!("({}T{})v", "Box<".repeat(60), ">".repeat(60));
    assert_eq!(shown(&text), "cast(v)");
}

#[test]
fn recovery_passes_over_one_whole_statement() {
    let mut fixture = Fixture::default();
    let tokens = fixture.tokens("if (a +) { b; } else c; next");
    let mut parser = Parser::new(&tokens, Cursor::default(), &mut fixture);
    parser.recover(Cursor::default());
    assert_eq!(parser.cursor().position as usize, tokens.len() - 2);
}
