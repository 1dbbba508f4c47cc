from parlata.cli.launcher import main

main()
