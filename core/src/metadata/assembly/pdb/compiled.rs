//! What a build made of its sources: each method's name, and where its statements begin. A debugger needs this for
//! lambdas, whose names only the compiler knows.

use super::lines::{Lines, read_points};
use super::{METHOD_DOCUMENT, METHOD_SEQUENCE_POINTS, Pdb};
use crate::base::limits;
use crate::metadata::assembly::container;
use crate::metadata::assembly::schema::{METHOD_NAME, TYPE_DEF_METHODS, Table};
use crate::metadata::assembly::tables::{Tables, Token};

#[derive(Default)]
pub struct CompiledCode {
    /// As the PDB has their paths, with `/`.
    pub documents: Vec<String>,
    /// Those that have statements.
    pub methods: Vec<CompiledMethod>,
}

pub struct CompiledMethod {
    /// With a dot after each namespace and type: ``Shop.Cache`1.<>c.<Find>b__3_0``.
    pub name: String,
    /// In the order of its instructions.
    pub statements: Vec<Lines>,
}

impl CompiledCode {
    /// With no PDB, the one that the assembly embeds. `None` if there is none, or it is damaged or of another build.
    pub fn read(assembly: &[u8], pdb: Option<&[u8]>) -> Option<CompiledCode> {
        let pdb = match pdb {
            Some(bytes) => Pdb::read(bytes).ok()?,
            None => Pdb::read_embedded(assembly).ok()??,
        };
        if !pdb.is_of(assembly) {
            return None;
        }
        let tables = Tables::read(container::metadata(assembly)?)?;
        let mut methods = Vec::new();
        // Rows may share their points and names, so the size of the files does not bound the work.
        let mut budget = limits::PDB_BYTES;
        for row in pdb.tables.rows(Table::MethodDebugInformation) {
            let points = pdb.tables.blob(METHOD_SEQUENCE_POINTS, row);
            let mut statements = Vec::new();
            read_points(points, pdb.tables.get(METHOD_DOCUMENT, row), &mut statements);
            statements.retain(|start| start.document < pdb.documents.len());
            budget = budget.checked_sub(points.0.len())?;
            if !statements.is_empty() {
                let name = full_name(&tables, row);
                budget = budget.checked_sub(name.len())?;
                methods.push(CompiledMethod { name, statements });
            }
        }
        Some(CompiledCode { documents: pdb.documents.into_iter().map(|document| document.path).collect(), methods })
    }
}

fn full_name(tables: &Tables, method: u32) -> String {
    let mut name = tables.text(METHOD_NAME, method).to_owned();
    let variables = tables.variable_names(Token(Table::Method, method));
    if !variables.is_empty() {
        name += &format!("<{}>", Vec::from_iter(variables.iter().map(|it| it.as_str())).join(","));
    }
    let mut ty = Token(Table::TypeDef, tables.list_owner(TYPE_DEF_METHODS, method));
    for _ in 0..limits::NESTING {
        let namespace = tables.type_namespace(ty);
        name = format!("{namespace}{}{}.{name}", if namespace.is_empty() { "" } else { "." }, tables.type_name(ty));
        ty = tables.container(ty);
        if ty.0 != Table::TypeDef || ty.1 == 0 {
            break;
        }
    }
    name
}
