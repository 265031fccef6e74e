-- Edits tile.cu as a user would, and writes what the server said to `log`.
local log = assert(io.open("log", "w"))
local patience = 120000

local function await(count, pattern)
  assert(vim.wait(patience, function()
    local found = vim.diagnostic.get(0)
    return #found == count and (not pattern or found[1].message:match(pattern) ~= nil)
  end), vim.inspect(vim.diagnostic.get(0)))
  return vim.diagnostic.get(0)[1]
end

local function ask(method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(0) }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, patience))).result
end

local function session()
  local original = vim.api.nvim_buf_get_lines(0, 0, -1, true)
  local found = await(1)
  log:write("opened: ", found.code, " on ", original[found.lnum + 1]:sub(found.col + 1, found.end_col), "\n")
  local place = { line = 4, character = 50 }
  log:write("hover: ", vim.split(ask("hover", { position = place }).contents.value, "\n")[2], "\n")
  local hints = ask("inlayHint", { range = { start = { line = 0, character = 0 }, ["end"] = place } })
  log:write("hints: ", table.concat(vim.tbl_map(function(hint) return hint.label end, hints), ", "), "\n")

  for index = 1, 2 do
    local action = ask("codeAction", { range = { start = place, ["end"] = place }, context = { diagnostics = {} } })[index]
    vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
    await(0)
    log:write(action.title, ": clean\n")
    vim.api.nvim_buf_set_lines(0, 0, -1, true, original)
    await(1, "bank conflict")
  end

  vim.api.nvim_buf_set_lines(0, 4, -1, true, { "  out[tile[thr" })
  log:write("half typed: ", await(1, "analyzed").message, "\n")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, original)
  log:write("typed on: ", await(1, "bank conflict").code, "\n")
end

log:write(select(2, pcall(session)) or "")
log:close()
vim.cmd("qall!")
