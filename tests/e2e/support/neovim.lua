-- Runs in headless Neovim. Each line of stdin names one of `commands`, and each line of stdout is its result.
-- Neovim itself counts the positions, in both directions.
local program, root, encoding = arg[1], arg[2], arg[3]
local PATIENCE_MS = 120000

local capabilities = vim.lsp.protocol.make_client_capabilities()
capabilities.general.positionEncodings = { encoding }
local config = { name = "sharpscope", cmd = { program, "lsp" }, root_dir = root, capabilities = capabilities }
-- Otherwise an edit in one buffer may be sent after a request in another.
config.flags = { debounce_text_changes = 0 }
local exit_code
config.on_exit = function(code) exit_code = code end
local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }))
assert(vim.wait(PATIENCE_MS, function() return client.initialized end, 5))

local function edit(file)
  vim.cmd.edit(vim.fn.fnameescape(root .. "/" .. file))
  vim.lsp.buf_attach_client(0, client.id)
end

local commands = { open = edit }

function commands.request(method, params)
  local reply = assert(client:request_sync(method, params, PATIENCE_MS, 0))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

function commands.text(file)
  edit(file)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

function commands.place(line, byte)
  vim.wo.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { line + 1, byte })
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

function commands.textAt(uri, range)
  local item = vim.lsp.util.locations_to_items({ { uri = uri, range = range } }, client.offset_encoding)[1]
  local buffer = vim.uri_to_bufnr(uri)
  vim.fn.bufload(buffer)
  return vim.api.nvim_buf_get_text(buffer, item.lnum - 1, item.col - 1, item.end_lnum - 1, item.end_col - 1, {})[1]
end

function commands.replace(line, byte, length, text)
  vim.api.nvim_buf_set_text(0, line, byte, line, byte + length, { text })
end

function commands.diagnostics()
  assert(vim.wait(PATIENCE_MS, function() return #vim.diagnostic.get(0) > 0 end, 5))
  return vim.tbl_map(function(it)
    return it.code .. " " .. vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

function commands.stop()
  client:stop()
  assert(vim.wait(PATIENCE_MS, function() return exit_code ~= nil end, 5))
  return exit_code
end

vim.o.swapfile = false
for line in io.lines() do
  local words = vim.json.decode(line)
  local result = commands[words[1]](unpack(words, 2))
  io.stdout:write(vim.json.encode({ result = result }), "\n")
  io.stdout:flush()
end
