from heni_gui.cli import main

raise SystemExit(main())
