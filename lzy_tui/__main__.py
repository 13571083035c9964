from lzy_tui.cli.main import main

main()
