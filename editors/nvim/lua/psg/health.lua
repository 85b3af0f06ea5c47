local M = {}

function M.check()
  vim.health.start('psg')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('psg needs Neovim 0.11 or later')
  end
  local executable = require('psg').executable()
  if vim.fn.executable(executable) == 0 then
    return vim.health.error(executable .. ' was not found', 'See :help psg-install')
  end
  if vim.lsp.is_enabled('psg') then
    vim.health.ok('psg is enabled')
  else
    vim.health.warn('psg is not enabled', "Add vim.lsp.enable('psg') to your configuration")
  end
  local doctor = vim.system({ executable, 'doctor' }, { text = true }):wait(60000)
  if doctor.code == 0 then
    vim.health.ok('the model loads')
  else
    vim.health.error(vim.trim(doctor.stderr))
  end
  vim.health.info(doctor.stdout)
end

return M
