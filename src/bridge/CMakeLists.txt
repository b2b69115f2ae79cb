segue_library(bridge PUBLIC segue_app segue_wwise PRIVATE segue_bank_reader)
