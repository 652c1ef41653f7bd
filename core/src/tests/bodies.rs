//! The syntax tree that analyses read, and its link to the binder.

use super::fixture::Fixture;
use crate::ide::Body;
use crate::lang::csharp::syntax::tree::NodeKind;
use crate::model::index::DocumentId;

#[test]
fn a_tree_has_the_sources_spans_and_the_binders_types() {
    let fixture = Fixture::new(
        "class A { async Task M(A a) { if (a != null) await a?.N($\"x{new A()}\", \"y\"); } Task<int> N(string s, string t); }",
    );
    let snapshot = fixture.session.snapshot().unwrap();
    let (model, document) = (&snapshot.model, DocumentId::new(snapshot.model.documents.len() - 1));
    let body = Body::new(model, document, &snapshot.bindings.units(model, document)[1]);
    let of_kind = |kind| body.tree.root().descendants().filter(move |node| node.kind() == kind);
    let texts = |kind| of_kind(kind).map(|node| node.text()).collect::<Vec<_>>();
    assert_eq!(texts(NodeKind::Identifier)[..3], ["Task", "M", "A"]);
    assert_eq!(texts(NodeKind::Interpolated), ["$\"x{new A()}\""]);
    assert_eq!(texts(NodeKind::String), ["\"y\""]);
    let call = of_kind(NodeKind::Call).next().unwrap();
    assert_eq!(model.show(&body.type_of(call)), "Task<int>");
    assert_eq!(body.member(call).map(|member| model.member_name(member).as_str()), Some("N"));
    assert_eq!(call.ancestors().filter(|node| matches!(node.kind(), NodeKind::If | NodeKind::Await)).count(), 2);
    assert_eq!(model.show(&body.type_of(of_kind(NodeKind::New).next().unwrap())), "A");
}
