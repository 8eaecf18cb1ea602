"""Table chat, announcements and complaints."""
