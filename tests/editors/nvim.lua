local function squiggles(count)
  local reached = vim.wait(60000, function()
    return #vim.diagnostic.get(0) == count
  end)
  assert(reached, ('wanted %d: %s'):format(count, vim.inspect(vim.diagnostic.get(0))))
  return vim.diagnostic.get(0)
end

vim.lsp.enable('psg')
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
local first = squiggles(3)[1]
assert(vim.fn.getline(1):sub(first.col + 1, first.end_col) == 'recieve')

vim.ui.select = function(items, _, choose)
  choose(items[1])
end
vim.api.nvim_win_set_cursor(0, { 1, first.col })
vim.lsp.buf.code_action()
squiggles(2)

local before = vim.lsp.get_clients()[1].id
vim.cmd('PsgRestart')
squiggles(2)
assert(vim.lsp.get_clients()[1].id ~= before)

vim.cmd('3PsgRewrite')
assert(squiggles(1)[1].lnum == 4)
vim.cmd('PsgFix')
squiggles(0)
vim.cmd.write()

vim.cmd('help psg-install')
vim.cmd('checkhealth psg')
local function health()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end
assert(vim.wait(60000, function()
  return health():find('the model loads') ~= nil
end), health())
