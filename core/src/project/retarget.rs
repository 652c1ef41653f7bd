//! Makes the projects that one compilation references agree on each other's frameworks.
//!
//! `App` targets net10.0 and `Legacy` netstandard2.0, and both reference `Core`, which has those two frameworks. The
//! `Parcel` in `Legacy`'s signatures is then another type than the one that `App` passes. To the compiler they are the
//! same, since it reads `Legacy` against the references of `App`. Roslyn calls that *retargeting*.
//!
//! We give `App` a copy of `Legacy` that sees the same `Core` as `App` does. Only its declarations count: no compiler
//! ever reads the bodies that way.

use super::{Project, ProjectSet};
use crate::base::HashMap;

pub fn add_copies(set: &mut ProjectSet) {
    let mains = set.main_projects().len();
    if mains == set.projects.len() {
        return;
    }
    let indices = |visible: Vec<(usize, _)>| Vec::from_iter(visible.into_iter().map(|(other, _)| other));
    let visibility = Vec::from_iter(set.visibility().into_iter().map(indices));
    let main_of = Vec::from_iter((0..set.projects.len()).map(|at| set.main_of(at)));

    // By the original and the compilations that the copy sees, so that users with the same needs share one.
    let mut copies: HashMap<(usize, Vec<usize>), usize> = HashMap::default();
    for (user, visible) in visibility.iter().enumerate() {
        // By project, the compilation of it that the user's references lead to.
        let mut chosen = vec![None; mains];
        for &other in visible {
            chosen[main_of[other]] = Some(other);
        }
        let as_chosen = |compilation: usize| chosen[main_of[compilation]].unwrap_or(compilation);

        let first_new_copy = set.projects.len();
        let mut substitutes = Vec::new();
        for &other in visible {
            if visibility[other].iter().all(|&seen| as_chosen(seen) == seen) {
                continue;
            }
            let key = (other, visibility[other].iter().map(|&seen| as_chosen(seen)).collect());
            let copy = *copies.entry(key).or_insert_with(|| {
                let original = set.projects[other].clone();
                set.projects.push(Project { is_main: false, original: Some(other), ..original });
                set.projects.len() - 1
            });
            substitutes.push((other, copy));
        }
        for copy in &mut set.projects[first_new_copy..] {
            let Some(original) = copy.original else { continue };
            let like_the_user = |&seen: &usize| (seen, substituted(&substitutes, as_chosen(seen)));
            copy.substitutes = visibility[original].iter().map(like_the_user).filter(|(from, to)| from != to).collect();
        }
        set.projects[user].substitutes = substitutes;
    }
}

pub fn substituted(substitutes: &[(usize, usize)], compilation: usize) -> usize {
    substitutes.iter().find(|(from, _)| *from == compilation).map_or(compilation, |&(_, to)| to)
}
