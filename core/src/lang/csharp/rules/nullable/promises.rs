//! What a method's attributes promise of its parameters when it returns: `[NotNull]` and `[NotNullWhen]`.

use super::Walker;
use super::state::{Key, Null};
use crate::decl::Annotations;
use crate::lang::csharp::rules::context::function_around;
use crate::model::Constant;
use crate::model::tree::{Node, NodeKind};

impl<'a> Walker<'_, 'a> {
    /// `exit` is a `return` statement, or the closing brace of a body.
    pub(super) fn check_promises(&mut self, exit: Node<'a>) {
        let Some(decl) = self.rules.own_decl() else { return };
        if function_around(exit).kind() != NodeKind::MemberDeclaration {
            return;
        }
        let promised = match self.rules.body.constant(exit.first()) {
            Some(Constant::Boolean(true)) => Annotations::NOT_NULL_WHEN_TRUE,
            Some(Constant::Boolean(false)) => Annotations::NOT_NULL_WHEN_FALSE,
            _ => Annotations::NOT_NULL,
        };
        for parameter in decl.parameters.iter().filter(|parameter| parameter.annotations.contains(promised)) {
            let slot = self.slots.get(None, Key::Local(parameter.at), Null::Never);
            if self.state.get(slot, &self.slots) == Null::Maybe {
                let id = if parameter.annotations.contains(Annotations::NOT_NULL) { "CS8777" } else { "CS8762" };
                self.warn(
                    exit,
                    id,
                    &format!("{} may be null here, and its attribute says that it is not", parameter.name),
                );
            }
        }
    }
}
