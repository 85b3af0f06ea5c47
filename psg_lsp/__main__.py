from psg_lsp.cli import main

raise SystemExit(main())
