return {
  cmd = { 'psg-lsp', '--stdio' },
  filetypes = {
    'text', 'markdown', 'quarto', 'rmd', 'mdx', 'markdown.mdx', 'html', 'xhtml', 'tex', 'plaintex',
    'rst', 'typst', 'asciidoc', 'org', 'gitcommit',
    'python', 'javascript', 'javascriptreact', 'typescript', 'typescriptreact',
    'rust', 'go', 'c', 'cpp', 'java',
  },
  root_markers = { 'psg.toml', '.git' },
  -- The server finds each document's settings itself, so one copy of the model serves them all.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
