//! The exchange of messages with the guest, as `docs/sandbox.md` describes it.

use std::path::Path;

use serde_json::Value;
use wasmtime::{
    Config, Engine, Error, Instance, Memory, Module, Result, Store, StoreLimits, StoreLimitsBuilder, TypedFunc,
};

const MEMORY_BYTES: usize = 1 << 30;

pub struct Guest {
    store: Store<StoreLimits>,
    memory: Memory,
    buffer: TypedFunc<u32, u32>,
    request: TypedFunc<(), u64>,
}

impl Guest {
    pub fn start(module: &Path) -> Result<Guest> {
        let engine = Engine::new(&Config::new())?;
        let module = Module::from_file(&engine, module)?;
        let mut store = Store::new(&engine, StoreLimitsBuilder::new().memory_size(MEMORY_BYTES).build());
        store.limiter(|limits| limits);
        // No imports: the guest can reach nothing but its own memory.
        let instance = Instance::new(&mut store, &module, &[])?;
        Ok(Guest {
            memory: instance.get_memory(&mut store, "memory").ok_or_else(|| Error::msg("no memory is exported"))?,
            buffer: instance.get_typed_func(&mut store, "sharpscope_buffer")?,
            request: instance.get_typed_func(&mut store, "sharpscope_request")?,
            store,
        })
    }

    /// Hands over one buffer: a file's bytes, or the request that follows them.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let address = self.buffer.call(&mut self.store, u32::try_from(bytes.len())?)?;
        Ok(self.memory.write(&mut self.store, address as usize, bytes)?)
    }

    pub fn exchange(&mut self, request: &Value) -> Result<Value> {
        self.write(&serde_json::to_vec(request)?)?;
        let packed = self.request.call(&mut self.store, ())?;
        let (address, length) = ((packed >> 32) as usize, packed as u32 as usize);
        let reply = self.memory.data(&self.store).get(address..address + length);
        Ok(serde_json::from_slice(reply.ok_or_else(|| Error::msg("the reply lies outside the guest's memory"))?)?)
    }
}
