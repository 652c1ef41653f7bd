//! Compresses a grammar's parse tables inside the module, to be restored when its parser is first made.
//!
//! A native binary's tables cost nothing until they are read. A WebAssembly runtime copies all data at every start, and
//! Node keeps the file in memory too. Packed, a large grammar costs little to a solution that does not use it.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use walrus::ir::{Const, Instr, Value};
use walrus::{ConstExpr, DataId, DataKind, FunctionId, FunctionKind, Module, ValType};

/// `host-wasm/src/unpack.rs`.
const UNPACK: &str = "sharpscope_unpack";

/// The version of tree-sitter's `TSLanguage`, and the offsets of its fields on wasm32.
const ABI_VERSION: u32 = 15;
const SYMBOL_COUNT: u32 = 4;
const STATE_COUNT: u32 = 20;
const LARGE_STATE_COUNT: u32 = 24;
const PARSE_TABLE: u32 = 40;
const SMALL_PARSE_TABLE: u32 = 44;
const SMALL_PARSE_TABLE_MAP: u32 = 48;
/// Both tables hold `uint16_t`.
const ENTRY_BYTES: u32 = 2;

/// A table's rows repeat far apart. This preset looks 8 MB back, and leaves a third of what deflate's 32 KB would.
const LZMA_PRESET: u32 = 6;

#[derive(Clone, Copy)]
struct Region {
    address: u32,
    length: u32,
}

/// `name` is the C function that returns the grammar's `TSLanguage`.
pub fn pack(module: &mut Module, name: &str) -> Result<()> {
    let unpack = module.exports.get_func(UNPACK)?;
    let grammar = module.funcs.by_name(name).with_context(|| format!("the module has no function {name}"))?;
    let mut calls = Vec::new();
    for table in tables(module, returned_address(module, grammar)?)? {
        calls.push([table.address, compress_in_place(module, table)?, table.length]);
    }
    let is_unpacked = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    let mut body = module.funcs.get_mut(grammar).kind.unwrap_local_mut().builder_mut().func_body();
    body.block_at(0, None, |block| {
        let end = block.id();
        block.global_get(is_unpacked).br_if(end).i32_const(1).global_set(is_unpacked);
        for arguments in calls {
            for argument in arguments {
                block.i32_const(argument.cast_signed());
            }
            block.call(unpack);
        }
    });
    Ok(())
}

fn returned_address(module: &Module, function: FunctionId) -> Result<u32> {
    if let FunctionKind::Local(function) = &module.funcs.get(function).kind
        && let [(Instr::Const(Const { value: Value::I32(address) }), _)] = &function.block(function.entry_block())[..]
    {
        return Ok(address.cast_unsigned());
    }
    bail!("a grammar's function no longer just returns an address")
}

fn tables(module: &Module, language: u32) -> Result<[Region; 2]> {
    let field = |offset: u32| read_u32(module, language + offset);
    ensure!(field(0)? == ABI_VERSION, "a grammar has tree-sitter's ABI {}; check the offsets", field(0)?);
    let large_states = field(LARGE_STATE_COUNT)?;
    let small_states = field(STATE_COUNT)? - large_states;
    // The small table's length is not recorded. Its last row starts where the map says, and stays as it is.
    let last_row = read_u32(module, field(SMALL_PARSE_TABLE_MAP)? + (small_states - 1) * 4)?;
    Ok([
        Region { address: field(PARSE_TABLE)?, length: large_states * field(SYMBOL_COUNT)? * ENTRY_BYTES },
        Region { address: field(SMALL_PARSE_TABLE)?, length: last_row * ENTRY_BYTES },
    ])
}

/// The data segment that holds the region, and where in it the region starts.
fn locate(module: &Module, region: Region) -> Result<(DataId, usize)> {
    for segment in module.data.iter() {
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind
            && let Some(offset) = region.address.checked_sub(start.cast_unsigned())
            && offset as usize + region.length as usize <= segment.value.len()
        {
            return Ok((segment.id(), offset as usize));
        }
    }
    bail!("no data segment holds the {} bytes at {}", region.length, region.address)
}

fn read_u32(module: &Module, address: u32) -> Result<u32> {
    let (segment, offset) = locate(module, Region { address, length: 4 })?;
    Ok(u32::from_le_bytes(module.data.get(segment).value[offset..offset + 4].try_into()?))
}

/// Leaves the compressed bytes at the table's start, and a gap between two segments where the rest was. Returns how many
/// they are.
fn compress_in_place(module: &mut Module, table: Region) -> Result<u32> {
    let (segment, offset) = locate(module, table)?;
    let bytes = &mut module.data.get_mut(segment).value;
    let after = bytes.split_off(offset + table.length as usize);
    // The entries have two bytes, so a byte is best guessed from which of the two it is.
    let options = LzmaOptions { lc: 2, lp: 1, pb: 1, ..LzmaOptions::with_preset(LZMA_PRESET) };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(table.length.into()))?;
    writer.write_all(&bytes.split_off(offset))?;
    let packed = writer.finish()?;
    ensure!(packed.len() < table.length as usize, "a parse table does not get smaller");
    bytes.extend(&packed);
    let offset = ConstExpr::Value(Value::I32((table.address + table.length).cast_signed()));
    let memory = module.get_memory_id()?;
    let rest = module.data.add(DataKind::Active { memory, offset }, after);
    module.memories.get_mut(memory).data_segments.insert(rest);
    Ok(u32::try_from(packed.len())?)
}
