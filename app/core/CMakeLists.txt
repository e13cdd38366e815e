gridlens_layer(fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
