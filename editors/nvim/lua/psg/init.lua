local M = {}

--- The path of psg-lsp, as configured.
function M.executable()
  return vim.lsp.config.psg.cmd[1]
end

--- Make the best fix of every suggestion in the buffer, or in its lines `first` to `last`.
function M.fix(first, last)
  local client = vim.lsp.get_clients({ name = 'psg', bufnr = 0 })[1]
  if not client then
    return vim.notify('psg is not attached to this buffer. See :checkhealth psg', vim.log.levels.WARN)
  end
  local range = first
    and { start = { line = first - 1, character = 0 }, ['end'] = { line = last, character = 0 } }
  client:exec_cmd({ title = 'Fix', command = 'psg.fix', arguments = { vim.uri_from_bufnr(0), range } })
end

function M.restart()
  local clients = vim.lsp.get_clients({ name = 'psg' })
  vim.lsp.enable('psg', false)
  vim.wait(2000, function()
    return vim.iter(clients):all(function(client)
      return vim.lsp.get_client_by_id(client.id) == nil
    end)
  end)
  vim.lsp.enable('psg')
end

--- Run `psg-train learn` on this repository, in a terminal.
function M.learn()
  local root = vim.fs.root(0, '.git')
  local trainer = vim.fn.exepath(M.executable()):gsub('psg%-lsp([^/\\]*)$', 'psg-train%1')
  if not root or trainer == '' then
    return vim.notify('psg: learning needs a git repository, and psg installed', vim.log.levels.WARN)
  end
  vim.cmd('botright new')
  vim.fn.jobstart({ trainer, 'learn', '.', '-o', '.psg/model' }, { term = true, cwd = root })
end

return M
