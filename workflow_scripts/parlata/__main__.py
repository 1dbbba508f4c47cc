from parlata.launcher import main

main()
