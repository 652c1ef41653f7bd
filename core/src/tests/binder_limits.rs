//! No body may make the binder panic, overflow the stack or take exponential time.

use super::binder::{TOPICS, bind_all};

/// Unoptimised frames are several times the size of those that ship.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 4 << 20 };

/// Binds `statement`, and checks that the member after it is unharmed. Gives the proved uses of `M`.
#[expect(clippy::disallowed_types, reason = "the size of the stack is under test")]
fn proved_calls(members: &str, statement: &str) -> usize {
    let text = format!("class C {{ {members}\nvoid Deep(C c) {{ {statement}; }}\nvoid Last() {{ Last(); }} }}");
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || bind_all(&text));
    let uses = thread.unwrap().join().unwrap();
    let count = |name: &str| {
        uses.iter().filter(|(found, target)| found.name == name && target.is_some() && found.is_proved).count()
    };
    assert_eq!(count("Last"), 1);
    count("M")
}

#[test]
fn nested_lambdas_over_overloads_finish() {
    let members = "int M(Func<int, int> f) => 0; int M(Func<string, int> f) => 0; int M(Func<C, int> f) => 0;";
    let nested = |depth| (0..depth).fold("0".to_owned(), |inner, n| format!("M(x{n} => x{n}.Length + {inner})"));
    assert_eq!(proved_calls(members, &nested(3)), 3);
    proved_calls(members, &nested(30));
}

#[test]
fn long_chains_and_deep_parentheses_fit_the_stack() {
    for statement in [
        format!("c{}", ".M()".repeat(5000)),
        format!("c{}", "?.M()".repeat(5000)),
        format!("_ = 1{}", " + 1".repeat(5000)),
        format!("_ = c{}", " ?? c".repeat(5000)),
        format!("_ = {}c{}", "(".repeat(20_000), ")".repeat(20_000)),
    ] {
        proved_calls("C M() => this;", &statement);
    }
}

#[test]
fn mutated_fixtures_bind_within_their_text() {
    for seed in 0..240 {
        let topic = TOPICS[seed as usize % TOPICS.len()];
        let code: String = topic.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect();
        let mut tokens: Vec<&str> =
            (code.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()))
                .map(|token| str::from_utf8(token).unwrap())
                .collect();
        for step in 0..1 + seed % 13 {
            let pick = |salt: u64| {
                xxhash_rust::xxh3::xxh3_64_with_seed(&(step * 2 + salt).to_le_bytes(), seed) as usize % tokens.len()
            };
            let (a, b) = (pick(0), pick(1));
            match step % 3 {
                0 => tokens[a] = tokens[b],
                1 => tokens.swap(a, b),
                _ => tokens[a] = "",
            }
        }
        let text = tokens.concat();
        assert!(bind_all(&text).iter().all(|(found, _)| found.at as usize <= text.len()), "seed {seed}");
    }
}
