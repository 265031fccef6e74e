-- Opens each file that it was given, and writes what the server said of it to `log`.
local log = assert(io.open("log", "w"))

local function session()
  for _, name in ipairs(vim.fn.argv()) do
    vim.cmd("edit " .. name)
    if vim.fn.executable("cuda-lint") == 1 and name:match("^kernel") then
      assert(vim.wait(120000, function() return #vim.diagnostic.get(0) > 0 end), name)
      local found = vim.diagnostic.get(0)[1]
      log:write(name, ": ", vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col), "\n")
    else
      log:write(name, ": ", vim.tbl_count(vim.lsp.buf_get_clients(0)), " clients\n")
    end
  end
  log:write("errors: '", vim.v.errmsg, "'\n")
end

log:write(select(2, pcall(session)) or "")
log:close()
vim.cmd("qall!")
