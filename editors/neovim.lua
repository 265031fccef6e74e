-- Starts `cuda-lint lsp` for CUDA, Python and notebooks, in Neovim 0.7 or later. Put it in your init.lua.
---@type integer?
local client
vim.api.nvim_create_autocmd("FileType", {
  pattern = { "cuda", "python", "json" },
  callback = function(event)
    -- Most Python holds no CUDA, so only a CUDA file complains of a missing program.
    local is_python = event.file:match("%.py$") or event.file:match("%.ipynb$")
    if event.match ~= "cuda" and not (is_python and vim.fn.executable("cuda-lint") == 1) then
      return
    end
    local server = { name = "cuda-lint", cmd = { "cuda-lint", "lsp" } }
    client = vim.lsp.start and vim.lsp.start(server) or client or vim.lsp.start_client(server)
    vim.lsp.buf_attach_client(0, client)
  end,
})
