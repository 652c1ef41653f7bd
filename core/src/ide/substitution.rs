//! A member's signature as it reads through a constructed type: `string Take()` for the `T Take()` of `Box<string>`.

use crate::base::HashMap;
use crate::lang::csharp::syntax::{Code, Kind};
use crate::model::{MemberId, Model, Symbol, Ty};

pub struct Substitution(HashMap<String, Argument>);

struct Argument {
    text: String,
    /// `T?` adds nothing to a value type unless `T` is constrained to be one.
    drops_question_mark: bool,
}

impl Substitution {
    /// `owner` is the member's own type, with arguments.
    pub fn new(model: &Model, member: MemberId, owner: &Ty) -> Substitution {
        let mut substitution = Substitution(HashMap::default());
        // Another language spells its type parameters in its own way.
        if owner.id() != Some(member.owner) || model.spelling(Symbol::Member(member)).is_some() {
            return substitution;
        }
        for (parameter, argument) in model.self_type(member.owner).parts().iter().zip(owner.parts()) {
            let name = model.show(parameter);
            let is_hidden = model.member_decl(member).all_type_parameters().any(|own| own.name == name.as_str());
            if !is_hidden {
                substitution.add(model, parameter, argument);
            }
        }
        substitution
    }

    /// An argument that is not known leaves its parameter as it is.
    pub fn add(&mut self, model: &Model, parameter: &Ty, argument: &Ty) {
        if argument.mentions(&|ty| *ty == Ty::Unknown) {
            return;
        }
        let is_value = match argument.id() {
            Some(id) => model.index.ty(id).kind.is_value_type(),
            None => matches!(argument, Ty::Tuple(..)),
        };
        let drops_question_mark = is_value && !model.constraints(parameter).is_struct;
        self.0.insert(model.show(parameter), Argument { text: model.show(argument), drops_question_mark });
    }

    /// `signature` is C#: the member's, or a piece of it.
    pub fn apply(&self, signature: &str) -> String {
        let mut result = String::new();
        let mut copied = 0;
        let mut lexer = Code::plain(signature).lexer();
        while let Some(token) = lexer.next() {
            let start = token.span.start as usize;
            let Some(argument) = self.0.get(lexer.text_of(token)) else { continue };
            if token.kind != Kind::Word || signature[..start].ends_with('.') {
                continue;
            }
            result += &signature[copied..start];
            result += &argument.text;
            if argument.drops_question_mark && lexer.peek().is(b'?') {
                lexer.bump();
            }
            copied = lexer.offset() as usize;
        }
        result + &signature[copied..]
    }
}
