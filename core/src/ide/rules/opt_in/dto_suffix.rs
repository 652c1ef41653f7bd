use crate::ide::rules::support::prelude::*;
use crate::model::summary::Summary;

const BAD: &str = "record OrderDto(int Id);";

const GOOD: &str = "record OrderResponse(int Id);";

pub struct DtoSuffix;

impl Rule for DtoSuffix {
    fn about(&self) -> About {
        About {
            id: "SSC3008",
            name: "dto-suffix",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: false,
            summary: "A type whose name ends in `Dto`, which does not say what it is for.",
            fix: "name it for its role, such as Request, Response or Summary",
            bad: BAD,
            good: GOOD,
        }
    }

    fn judge_file(&self, file: &Summary) -> Vec<Hit> {
        let named = file.types.iter().filter(|ty| ty.decl.name.ends_with("Dto") || ty.decl.name.ends_with("DTO"));
        named
            .map(|ty| Hit {
                at: ty.name_at,
                message: format!("{} is named for its pattern, not its role", ty.decl.name),
            })
            .collect()
    }
}
