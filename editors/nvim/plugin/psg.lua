local command = vim.api.nvim_create_user_command

command('PsgFix', function()
  require('psg').fix()
end, { desc = 'Make the best fix of every suggestion in the buffer' })

command('PsgRewrite', function(given)
  require('psg').fix(given.line1, given.line2)
end, { range = true, desc = 'Make the best fix of every suggestion in these lines' })

command('PsgRestart', function()
  require('psg').restart()
end, { desc = 'Restart the psg language server' })

command('PsgLearn', function()
  require('psg').learn()
end, { desc = "Train a model on this repository's history" })
