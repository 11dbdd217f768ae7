from conventions.cli.main import main

raise SystemExit(main())
