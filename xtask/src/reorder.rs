//! Puts a module's similar functions within gzip's window of each other, which makes the download about 120 KB smaller.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload};

use crate::similarity;

struct Reorder {
    imported: u32,
    /// The old positions of the module's own functions, in their new order.
    order: Vec<usize>,
    new_positions: Vec<u32>,
}

type Outcome<T = ()> = Result<T, Error<Infallible>>;

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Outcome<u32> {
        Ok(index.checked_sub(self.imported).map_or(index, |own| self.imported + self.new_positions[own as usize]))
    }

    fn parse_function_section(&mut self, section: &mut FunctionSection, reader: FunctionSectionReader) -> Outcome {
        let types = reader.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&old| _ = section.function(types[old]));
        Ok(())
    }

    fn parse_code_section(&mut self, section: &mut CodeSection, reader: CodeSectionReader) -> Outcome {
        let bodies = reader.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|old| self.parse_function_body(section, bodies[old].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Outcome {
        Ok(())
    }
}

/// Also drops the names and the other custom sections.
pub fn by_similarity(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                let is_function = |import: &wasmparser::Import| matches!(import.ty, wasmparser::TypeRef::Func(_));
                imported = imports.into_imports().flatten().filter(is_function).count() as u32;
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = similarity::order(&bodies);
    let mut new_positions = vec![0; bodies.len()];
    order.iter().zip(0..).for_each(|(&old, new)| new_positions[old] = new);

    let mut output = Module::new();
    Reorder { imported, order, new_positions }.parse_core_module(&mut output, Parser::new(0), module)?;
    Ok(output.finish())
}
