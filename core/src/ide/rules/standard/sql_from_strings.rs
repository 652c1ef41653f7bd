use crate::ide::rules::support::locals;

use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"using System.Data.Common;

class Orders
{
    void Find(DbCommand command, string name) =>
        command.CommandText = $"SELECT * FROM Orders WHERE Name = '{name}'";
}"#;

const GOOD: &str = r#"using System.Data.Common;

class Orders
{
    void Find(DbCommand command, DbParameter name)
    {
        command.CommandText = "SELECT * FROM Orders WHERE Name = @name";
        command.Parameters.Add(name);
    }
}"#;

const COMMANDS: &[&str] = &[
    "System.Data.IDbCommand",
    "Microsoft.Data.SqlClient.SqlCommand",
    "Microsoft.Data.Sqlite.SqliteCommand",
    "Npgsql.NpgsqlCommand",
    "MySqlConnector.MySqlCommand",
    "Oracle.ManagedDataAccess.Client.OracleCommand",
];
const CONNECTIONS: &[&str] = &[
    "System.Data.IDbConnection",
    "Microsoft.Data.SqlClient.SqlConnection",
    "Microsoft.Data.Sqlite.SqliteConnection",
    "Npgsql.NpgsqlConnection",
    "MySqlConnector.MySqlConnection",
];
const RAW: &[&str] = &["FromSqlRaw", "SqlQueryRaw", "ExecuteSqlRaw", "ExecuteSqlRawAsync"];
const RAW_OWNERS: &[&str] = &[
    "Microsoft.EntityFrameworkCore.RelationalQueryableExtensions",
    "Microsoft.EntityFrameworkCore.RelationalDatabaseFacadeExtensions",
];
const DAPPER: &[&str] = &[
    "Query",
    "QueryAsync",
    "QueryFirst",
    "QueryFirstAsync",
    "QueryFirstOrDefault",
    "QueryFirstOrDefaultAsync",
    "QuerySingle",
    "QuerySingleAsync",
    "QuerySingleOrDefault",
    "QuerySingleOrDefaultAsync",
    "Execute",
    "ExecuteAsync",
    "ExecuteScalar",
    "ExecuteScalarAsync",
];

pub struct SqlFromStrings;

impl Rule for SqlFromStrings {
    fn about(&self) -> About {
        About {
            id: "SSC1010",
            name: "sql-from-strings",
            severity: Severity::Error,
            aliases: &["CA2100", "EF1002", "S2077"],
            applies_to_tests: false,
            summary: "SQL for ADO.NET, Dapper or a raw Entity Framework call that has a string which is no constant joined into it.",
            fix: "pass the value as a parameter of the command",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        let names_command =
            || unit.has("new") && COMMANDS.iter().filter_map(|it| it.rsplit('.').next()).any(|it| unit.has(it));
        unit.has("CommandText") || unit.has_any(RAW) || unit.has_any(DAPPER) || names_command()
    }

    fn suspects(&self, node: Node) -> bool {
        sql_of(node).is_some_and(|sql| is_built(sql) || sql.kind() == NodeKind::Identifier)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let is_sink = match node.kind() {
            NodeKind::New => is_kind_of(model, &body.type_of(node), COMMANDS),
            NodeKind::Assignment => {
                let created = node.parent().filter(|it| it.kind() == NodeKind::Initializer).and_then(Node::parent);
                let left = node.child(Role::Left)?;
                is_kind_of(model, &created.map_or_else(|| receiver_type(body, left), |it| body.type_of(it)), COMMANDS)
            }
            _ if is_call_of(node, RAW) => is_unbound(body, node) || is_member_of(body, node, RAW_OWNERS),
            _ => is_kind_of(model, &receiver_type(body, node), CONNECTIONS),
        };
        if !is_sink {
            return None;
        }
        let joined = name(joined_string(body, sql_of(node)?)?);
        hit(node, format!("the SQL has {} joined into it", if joined.is_empty() { "a string" } else { joined }))
    }
}

fn sql_of(node: Node) -> Option<Node> {
    match node.kind() {
        NodeKind::Assignment if name(node.child(Role::Left)?) == "CommandText" => {
            node.child(Role::Right).map(Node::unwrapped)
        }
        NodeKind::New => argument_values(node).next(),
        NodeKind::Call if is_call_of(node, RAW) || is_call_of(node, DAPPER) => argument_values(node).next(),
        _ => None,
    }
}

fn is_built(node: Node) -> bool {
    is_joined(node) || is_call_of(node, &["Format", "Concat"])
}

/// A string from outside the function that is joined into the text, directly or through locals.
fn joined_string<'t>(body: &'t BoundBody, sql: Node<'t>) -> Option<Node<'t>> {
    let mut pending = vec![(sql, false)];
    let mut followed = Vec::new();
    while let Some((node, is_piece)) = pending.pop() {
        if is_joined(node) {
            pending.extend(pieces(node).into_iter().map(|piece| (piece, true)));
        } else if is_built(node) && is_member_of(body, node, &["System.String"]) {
            pending.extend(argument_values(node).map(|piece| (piece, true)));
        } else if let Some(local) = locals::declarator(body, node) {
            if followed.contains(&local) {
                continue;
            }
            followed.push(local);
            pending.extend(initializer(local).map(|value| (value, is_piece)));
            let assignments =
                locals::mentions(body, local).filter(|it| it.role() == Role::Left).filter_map(Node::parent);
            let assignments = assignments.filter(|it| it.kind() == NodeKind::Assignment);
            pending.extend(assignments.filter_map(|it| Some((operand(it)?, is_piece || it.has_token("+=")))));
        } else if is_piece && is_open_string(body, node) {
            return Some(node);
        }
    }
    None
}

/// A call may well quote or check its result, and a static field is as good as a constant.
fn is_open_string(body: &BoundBody, node: Node) -> bool {
    matches!(node.kind(), NodeKind::Identifier | NodeKind::Member | NodeKind::IfNotNull)
        && body.constant(node).is_none()
        && is_string(body.model, &body.type_of(node))
        && body.member(node).is_none_or(|member| !body.model.is_static(member))
}
