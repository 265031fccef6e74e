-- Starts `cuda-lint lsp` for CUDA files, in Neovim 0.7 or later. Put it in your init.lua.
---@type integer?
local client
vim.api.nvim_create_autocmd("FileType", {
  pattern = "cuda",
  callback = function()
    local server = { name = "cuda-lint", cmd = { "cuda-lint", "lsp" } }
    client = vim.lsp.start and vim.lsp.start(server) or client or vim.lsp.start_client(server)
    vim.lsp.buf_attach_client(0, client)
  end,
})
